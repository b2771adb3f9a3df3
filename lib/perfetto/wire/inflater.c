#include "perfetto/wire/inflater.h"

#include "base/thread_pool.h"

// What a packet has beyond MOST_AHEAD bytes is opened as it is read, so that memory stays bounded.
enum { MOST_JOBS = 6, MOST_AHEAD = 4 << 20, STEP_SIZE = 256 << 10 };

typedef struct {
    Buffer packed, opened;
    Input *decompressor;
    char failure[FAIL_MESSAGE_SIZE];
} Job;

struct Inflater {
    const char *name;
    ThreadPool *pool;
    Job jobs[MOST_JOBS];
    size_t job_count, added;
};

typedef struct {
    Input input;
    Text unread; // of what was opened ahead
    const char *failure;
} OpenedInput;

static void open_packet(void *context)
{
    Job *job = context;
    for (size_t count = 1; count > 0 && job->opened.size < MOST_AHEAD; job->opened.size += count)
        count = input_read(job->decompressor, buffer_reserve(&job->opened, STEP_SIZE), STEP_SIZE);
}

static void try_packet(void *job)
{
    fail_catch(open_packet, job, ((Job *)job)->failure);
}

Inflater *inflater_make(const char *name, int threads)
{
    Inflater *inflater = NEW(Inflater);
    inflater->name = name;
    inflater->job_count = threads > 1 ? (size_t)MIN(threads + 1, MOST_JOBS) : 1;
    inflater->pool = thread_pool_make(MIN(threads, MOST_JOBS), try_packet);
    return inflater;
}

bool inflater_has_room(const Inflater *inflater)
{
    return thread_pool_load(inflater->pool) < inflater->job_count;
}

void inflater_add(Inflater *inflater, Text packed, Codec codec)
{
    Job *job = &inflater->jobs[inflater->added++ % inflater->job_count];
    job->packed.size = job->opened.size = 0;
    buffer_append(&job->packed, packed);
    job->decompressor =
        decompress(input_from_text(inflater->name, buffer_text(&job->packed)), codec);
    thread_pool_submit(inflater->pool, job);
}

static size_t produce(Input *input, char *bytes, size_t size)
{
    OpenedInput *opened = (OpenedInput *)input;
    if (opened->unread.size > 0)
        return text_read(&opened->unread, bytes, size);
    if (opened->failure[0])
        fail("%s", opened->failure);
    return input_read(input->source, bytes, size);
}

Input *inflater_take(Inflater *inflater)
{
    const Job *job = thread_pool_take(inflater->pool);
    if (!job)
        return NULL;
    OpenedInput *opened = input_new_layer(job->decompressor, sizeof *opened, produce);
    opened->unread = buffer_text(&job->opened);
    opened->failure = job->failure;
    return &opened->input;
}

void inflater_free(Inflater *inflater)
{
    if (!inflater)
        return;
    thread_pool_free(inflater->pool);
    for (size_t i = 0; i < inflater->job_count; i++) {
        buffer_free(&inflater->jobs[i].packed);
        buffer_free(&inflater->jobs[i].opened);
    }
    free(inflater);
}
