#include "perfetto/order/supply.h"

#include "perfetto/model/ftrace.h"
#include "perfetto/order/payloads.h"

// The memory of a larger bundle is not kept for the next, and only one is decoded ahead.
enum { MAX_SIZE_AHEAD = 512 << 10 };

// Only full events can be out of order, and their payloads lie in the order of the file.
static int compare_events(const void *left, const void *right)
{
    const Event *a = left;
    const Event *b = right;
    return a->ts != b->ts ? COMPARE(a->ts, b->ts)
                          : COMPARE((uintptr_t)a->payload.data, (uintptr_t)b->payload.data);
}

// Keeps the events that the entry stands for, on the trace's clock and in order.
static void place_in_time(Events *events, const BundleEntry *entry)
{
    size_t kept = 0;
    bool is_sorted = true;
    int64_t last_ts = 0;
    for (size_t i = 0; i < events->count; i++) {
        int64_t ts = events->items[i].ts;
        if (ts < entry->from_ts || ts > entry->to_ts ||
            __builtin_add_overflow(ts, entry->offset_ns, &ts) || ts < 0 || ts == NEVER)
            continue;
        is_sorted &= ts >= last_ts;
        if (kept != i)
            events->items[kept] = events->items[i];
        events->items[kept++].ts = last_ts = ts;
    }
    events->count = kept;
    if (!is_sorted)
        ARRAY_SORT(events, compare_events);
}

static void drop_unneeded(Events *events, Kinds needed)
{
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++) {
        events->items[kept] = events->items[i];
        kept += ftrace_is_needed(needed, events->items[i].type);
    }
    events->count = kept;
}

static void decode(void *job)
{
    OpenBundle *bundle = job;
    backlog_read_bundle(bundle->backlog, &bundle->entry, &bundle->bytes);
    bundle->is_whole =
        bundle_decode(buffer_text(&bundle->bytes), bundle->needed & SCHED_KINDS, &bundle->events);
    // Any event shows that its thread exists, so those kinds need them all.
    if (!(bundle->needed & THREAD_KINDS))
        drop_unneeded(&bundle->events.groups[GROUP_FULL], bundle->needed);
    for (Group group = 0; group < GROUP_COUNT; group++)
        place_in_time(&bundle->events.groups[group], &bundle->entry);
}

Supply supply_make(Backlog *backlog, Kinds needed, int threads)
{
    bool is_long = backlog->bundle_count > CREW_MAX_JOBS;
    return (Supply){backlog, needed, crew_make(is_long ? threads : 1, decode), 0, NULL};
}

static void order_more(Supply *supply)
{
    Sorter *entries = &supply->backlog->bundles;
    while (sorter_next_ts(entries) != NEVER && crew_load(supply->crew) < CREW_MAX_JOBS &&
           supply->size_ahead < MAX_SIZE_AHEAD) {
        OpenBundle *bundle = supply->spare ? supply->spare : NEW(OpenBundle);
        supply->spare = bundle->next_spare;
        bundle->backlog = supply->backlog;
        bundle->needed = supply->needed;
        bundle->due_ts = sorter_next_ts(entries);
        sorter_take(entries, &bundle->entry, sizeof bundle->entry);
        supply->size_ahead += bundle->entry.size;
        crew_give(supply->crew, bundle);
    }
}

OpenBundle *supply_take(Supply *supply)
{
    // Waking a thread is slow, so it gets many bundles at a time.
    if (crew_load(supply->crew) <= CREW_MAX_JOBS / 2 && supply->size_ahead <= MAX_SIZE_AHEAD / 2)
        order_more(supply);
    OpenBundle *bundle = crew_take(supply->crew);
    supply->size_ahead -= bundle ? bundle->entry.size : 0;
    return bundle;
}

static void free_bundle(OpenBundle *bundle)
{
    buffer_free(&bundle->bytes);
    bundle_events_free(&bundle->events);
    free(bundle->comms.items);
    free(bundle);
}

void supply_give_back(Supply *supply, OpenBundle *bundle)
{
    if (bundle->entry.size > MAX_SIZE_AHEAD) {
        free_bundle(bundle);
        return;
    }
    bundle->next_spare = supply->spare;
    supply->spare = bundle;
}

void supply_free(Supply *supply)
{
    crew_free(supply->crew);
    while (supply->spare) {
        OpenBundle *bundle = supply->spare;
        supply->spare = bundle->next_spare;
        free_bundle(bundle);
    }
}
