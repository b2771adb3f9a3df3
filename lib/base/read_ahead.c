#include "base/read_ahead.h"

#include "base/thread_pool.h"

// A stream that is short, or is only looked at, needs no thread.
enum { BLOCK_SIZE = 512 << 10, DIRECT_SIZE = 256 << 10 };

typedef struct {
    Input input;
    ThreadPool *pool;
    Buffer ready, coming;
    Text unread; // of the block that is ready
    char failure[FAIL_MESSAGE_SIZE];
} ReadAhead;

static void fill_block(void *context)
{
    ReadAhead *reader = context;
    char *room = buffer_reserve(&reader->coming, BLOCK_SIZE);
    reader->coming.size = input_read(reader->input.source, room, BLOCK_SIZE);
}

static void try_block(void *context)
{
    ReadAhead *reader = context;
    reader->coming.size = 0;
    fail_catch(fill_block, reader, reader->failure);
}

static void wait_for_block(ReadAhead *reader)
{
    thread_pool_take(reader->pool);
    if (reader->failure[0])
        fail("%s", reader->failure);
}

static void next_block(ReadAhead *reader)
{
    if (!reader->pool) {
        reader->pool = thread_pool_make(2, try_block);
        thread_pool_submit(reader->pool, reader);
    }
    wait_for_block(reader);
    input_show_progress(&reader->input);
    Buffer used = reader->ready;
    reader->ready = reader->coming;
    reader->coming = used;
    reader->unread = buffer_text(&reader->ready);
    if (reader->unread.size > 0)
        thread_pool_submit(reader->pool, reader);
}

static size_t produce(Input *input, char *bytes, size_t size)
{
    ReadAhead *reader = (ReadAhead *)input;
    if (input->produced < DIRECT_SIZE)
        return input_read(input->source, bytes, size);
    if (reader->unread.size == 0)
        next_block(reader);
    return text_read(&reader->unread, bytes, size);
}

static void release(Input *input)
{
    ReadAhead *reader = (ReadAhead *)input;
    if (reader->pool) {
        wait_for_block(reader);
        thread_pool_free(reader->pool);
    }
    buffer_free(&reader->ready);
    buffer_free(&reader->coming);
}

Input *read_ahead(Input *source)
{
    // A plain file or pipe has no work to overlap, and the extra copy would slow it by a tenth.
    if (!source->source || thread_pool_cores() == 1)
        return source;
    ReadAhead *reader = input_new_layer(source, sizeof *reader, produce);
    reader->input.release = release;
    reader->input.is_converted = source->is_converted;
    return &reader->input;
}
