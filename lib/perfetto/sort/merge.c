#include "perfetto/sort/merge.h"

#include "perfetto/sort/event_queue.h"
#include "perfetto/sort/near_tournament.h"

_Static_assert(QUEUE_FIRST_FTRACE + GROUP_COUNT * MAX_CPUS <= NEAR_MAX_QUEUES, "each has a number");

// A batch also ends once it holds that many bytes of packets and finished bundles.
enum { BATCH_COUNT = 6, MAX_BATCH_BYTES = 256 << 10 };

struct Merge {
    // These are the merging thread's.
    PacketQueue *packets;
    Prefetch prefetch;
    OpenBundle *coming;
    EventQueue *queues;
    size_t queue_count, last_queue, open_count;
    NearTournament times;
    uint32_t session;
    Intern comms;
    ARRAY(uint32_t) comm_numbers; // of the bundle that is being opened
    // And these are the caller's.
    MergedBatch batches[BATCH_COUNT];
    MergedBatch *taken;
    ThreadPool *pool;
    Interned *interned;
};

static int64_t next_ts(const Merge *merge, size_t queue)
{
    if (queue == QUEUE_BUNDLES)
        return merge->coming ? merge->coming->due_ts : NEVER;
    return queue < QUEUE_FIRST_FTRACE ? sorter_next_ts(&merge->packets->sorters[queue])
                                      : event_queue_next_ts(&merge->queues[queue]);
}

static void set_time(Merge *merge, size_t queue)
{
    near_set(merge->times, queue, next_ts(merge, queue));
}

// Call it when all times are far. False if nothing is left.
static bool move_base(Merge *merge)
{
    int64_t earliest_ts = NEVER;
    for (size_t queue = 0; queue < merge->queue_count; queue++)
        earliest_ts = MIN(earliest_ts, next_ts(merge, queue));
    if (earliest_ts == NEVER)
        return false;
    merge->times.base_ts = MIN(earliest_ts, NEVER - (int64_t)NEAR_FAR_NS); // NEVER stays far
    for (size_t queue = 0; queue < merge->queue_count; queue++)
        set_time(merge, queue);
    return true;
}

static void release(Merge *merge, MergedBatch *batch, OpenBundle *bundle)
{
    if (--bundle->runs_left > 0)
        return;
    prefetch_release_events(&merge->prefetch, bundle);
    ARRAY_PUSH(&batch->finished, bundle);
    batch->finished_size += bundle->entry.size;
    merge->open_count--;
}

static void number_comms(Merge *merge, MergedBatch *batch, BundleEvents *events)
{
    ARRAY_RESERVE(&merge->comm_numbers, events->comms.count);
    uint32_t *numbers = merge->comm_numbers.items;
    for (size_t i = 0; i < events->comms.count; i++) {
        size_t known = intern_count(&merge->comms);
        numbers[i] = intern_add(&merge->comms, events->comms.items[i]);
        if (numbers[i] == known)
            ARRAY_PUSH(&batch->comms, intern_text(&merge->comms, numbers[i]));
    }
    FtraceEvents switches = events->groups[GROUP_SWITCHES];
    for (size_t i = 0; i < switches.count; i++)
        switches.items[i].comm = numbers[switches.items[i].comm];
}

static void open_bundle(Merge *merge, MergedBatch *batch, OpenBundle *bundle)
{
    const BundleQueue *bundles = merge->prefetch.bundles;
    if (++merge->open_count > MERGE_MAX_OPEN_BUNDLES)
        fail("%s: more than %d packets of ftrace events overlap in time, so the trace is corrupt",
             bundles->storage->name, MERGE_MAX_OPEN_BUNDLES);
    batch->opened++;
    batch->broken += !bundle->is_whole;
    if (bundle->entry.session != merge->session)
        batch->events[batch->count++] =
            (FtraceEvent){.type = EVENT_SESSION, .size = merge->session = bundle->entry.session};
    number_comms(merge, batch, &bundle->events);
    bundle->runs_left = 1;
    for (EventGroup group = 0; group < GROUP_COUNT; group++) {
        const FtraceEvents *events = &bundle->events.groups[group];
        if (events->count == 0 || bundle->entry.cpu >= bundles->queues[group].count)
            continue;
        size_t queue = bundles->queues[group].items[bundle->entry.cpu];
        event_queue_add(&merge->queues[queue],
                        (EventRun){events->items, ARRAY_END(events), bundle});
        set_time(merge, queue);
        bundle->runs_left++;
    }
    release(merge, batch, bundle);
}

static void take_packet(Merge *merge, MergedBatch *batch, size_t queue)
{
    Sorter *sorter = &merge->packets->sorters[queue];
    int64_t ts = sorter_next_ts(sorter);
    Origin origin;
    Text payload = sorter_take(sorter, &origin, sizeof origin);
    buffer_append(&batch->packets, BYTES_OF(origin));
    buffer_append(&batch->packets, payload);
    batch->events[batch->count++] =
        (FtraceEvent){ts, .type = EVENT_PACKET, .size = (uint32_t)payload.size};
    set_time(merge, merge->last_queue = queue);
}

// As in trace_processor, the queue that went last wins a tie. But a bundle opens before either.
static inline size_t next_queue(NearTournament times, uint64_t best, size_t last_queue)
{
    size_t winner = near_key_queue(best);
    // This is one branch, which is rarely taken: the two keys differ, but only in their queues.
    bool is_tie = (near_key(times, last_queue) ^ best) - 1 < NEAR_MAX_QUEUES - 1;
    return is_tie && winner != QUEUE_BUNDLES ? last_queue : winner;
}

// Takes at least one event, and stops at the end of a run, or before what is no event.
static void take_events(Merge *merge, MergedBatch *batch, size_t number)
{
    NearTournament times = merge->times;
    EventQueue *queues = merge->queues;
    FtraceEvent *out = batch->events + batch->count;
    for (const FtraceEvent *end = batch->events + MERGE_BATCH_EVENTS;;) {
        EventQueue *queue = &queues[number];
        const FtraceEvent *event = queue->next++;
        *out = *event;
        out->cpu = queue->cpu;
        out += event->type != EVENT_SKIPPED;
        if (event + 1 == queue->stop)
            break;
        // There are more queues than the hardware follows by itself.
        __builtin_prefetch((const void *)((uintptr_t)event + 256)); // NOLINT: may be past the end
        uint64_t best = near_set(times, number, event[1].ts);
        size_t next = next_queue(times, best, number);
        if (out == end || next < QUEUE_FIRST_FTRACE || near_key_ns(best) == NEAR_FAR_NS)
            break;
        number = next;
    }
    batch->count = (size_t)(out - batch->events);
    merge->last_queue = number;
    if (queues[number].next != queues[number].stop)
        return;
    OpenBundle *ended = event_queue_reorder(&queues[number]);
    if (ended)
        release(merge, batch, ended);
    set_time(merge, number);
}

static void fill_batch(void *job)
{
    MergedBatch *batch = job;
    Merge *merge = batch->merge;
    for (size_t i = 0; i < batch->finished.count; i++)
        prefetch_release(&merge->prefetch, batch->finished.items[i]);
    if (batch->packets.size > 2 * (size_t)MAX_BATCH_BYTES)
        buffer_free(&batch->packets);
    batch->count = batch->packets.size = batch->comms.count = batch->opened = batch->broken = 0;
    batch->finished.count = batch->finished_size = 0;
    while (batch->count < MERGE_BATCH_EVENTS &&
           batch->packets.size + batch->finished_size < MAX_BATCH_BYTES) {
        batch->is_last = near_key_ns(near_best(merge->times)) == NEAR_FAR_NS && !move_base(merge);
        if (batch->is_last)
            return;
        size_t queue = next_queue(merge->times, near_best(merge->times), merge->last_queue);
        if (queue == QUEUE_BUNDLES) {
            open_bundle(merge, batch, merge->coming);
            merge->coming = prefetch_take(&merge->prefetch);
            set_time(merge, QUEUE_BUNDLES);
        } else if (queue < QUEUE_FIRST_FTRACE) {
            take_packet(merge, batch, queue);
        } else {
            take_events(merge, batch, queue);
        }
    }
}

Merge *merge_make(PacketQueue *packets, BundleQueue *bundles)
{
    // For the bounds alone, the prefetch writes to the storage.
    bool is_long = bundles->count > THREAD_POOL_MAX_JOBS && !bundles->storage->needs_only_bounds;
    int threads = is_long ? bundles->storage->threads : 1;
    Merge *merge = NEW(Merge);
    merge->packets = packets;
    merge->interned = packets->interned;
    merge->prefetch = prefetch_make(bundles, packets->interned, MAX(threads - 1, 1));
    merge->coming = prefetch_take(&merge->prefetch);
    merge->queue_count = QUEUE_FIRST_FTRACE + bundles->queue_count;
    merge->queues = memory_zeroed(merge->queue_count, sizeof(EventQueue));
    merge->times = near_make(merge->queue_count);
    merge->last_queue = QUEUE_PACKETS;
    merge->session = UINT32_MAX;
    merge->pool = thread_pool_make_serial(threads, fill_batch);
    for (size_t i = 0; i < (threads > 1 ? BATCH_COUNT : 1); i++) {
        merge->batches[i].merge = merge;
        thread_pool_submit(merge->pool, &merge->batches[i]);
    }
    return merge;
}

const MergedBatch *merge_next(Merge *merge)
{
    MergedBatch *used = merge->taken;
    for (size_t i = 0; used && i < used->finished.count; i++)
        interned_release(merge->interned, used->finished.items[i]->entry.period);
    if (used && !used->is_last)
        thread_pool_submit(merge->pool, used);
    return merge->taken = thread_pool_take(merge->pool);
}

void merge_free(Merge *merge)
{
    thread_pool_free(merge->pool);
    for (MergedBatch *batch = merge->batches; batch < merge->batches + BATCH_COUNT; batch++) {
        for (size_t i = 0; i < batch->finished.count; i++)
            prefetch_release(&merge->prefetch, batch->finished.items[i]);
        free(batch->finished.items);
        free(batch->comms.items);
        buffer_free(&batch->packets);
    }
    prefetch_free(&merge->prefetch);
    for (size_t queue = 0; queue < merge->queue_count; queue++)
        free(merge->queues[queue].runs.items);
    free(merge->queues);
    free(merge->times.nodes);
    free(merge->comm_numbers.items);
    intern_free(&merge->comms);
    free(merge);
}
