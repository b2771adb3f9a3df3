#include "perfetto/sort/prefetch.h"

#include "ftrace/handlers.h"

// The memory of a larger bundle is not kept for the next, and only one is decoded ahead.
enum { MAX_SIZE_AHEAD = 512 << 10 };

// Only full events can be out of order, and their payloads lie in the order of the file.
static int compare_events(const void *left, const void *right)
{
    const FtraceEvent *a = left;
    const FtraceEvent *b = right;
    return a->ts != b->ts ? COMPARE(a->ts, b->ts)
                          : COMPARE((uintptr_t)a->payload.data, (uintptr_t)b->payload.data);
}

// Nearly every bundle is in order, on the trace's clock, and one entry.
static bool is_in_place(const FtraceEvents *events, const BundleEntry *entry)
{
    int64_t last_ts = MAX(entry->from_ts, 0);
    bool is_sorted = true;
    for (size_t i = 0; i < events->count; i++) {
        is_sorted &= events->items[i].ts >= last_ts;
        last_ts = events->items[i].ts;
    }
    return is_sorted && entry->offset_ns == 0 && last_ts <= entry->to_ts && last_ts != NEVER;
}

// Keeps the events that the entry stands for, on the trace's clock and in order.
static void place_in_time(FtraceEvents *events, const BundleEntry *entry)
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

// Any event shows that its thread exists, so for the kinds that name threads it only loses its
// type.
static void drop_unneeded(FtraceEvents *events, const bool *is_needed, bool names_threads)
{
    if (events->count == 0)
        return;
    FtraceEvent *kept = events->items;
    const FtraceEvent *end = ARRAY_END(events);
    for (FtraceEvent *event = kept; event < end; event++)
        event->type *= is_needed[event->type < FTRACE_TYPE_COUNT ? event->type : 0];
    for (const FtraceEvent *event = kept; event < end && !names_threads; event++) {
        *kept = *event;
        kept += kept->type != 0;
    }
    events->count = names_threads ? events->count : (size_t)(kept - events->items);
}

// Most full events are marks, and the core that replays them has the most to do.
static void parse_marks(OpenBundle *bundle)
{
    FtraceEvents *events = &bundle->events.groups[GROUP_FULL];
    bundle->marks.count = 0;
    for (FtraceEvent *event = events->items; event < ARRAY_END(events); event++) {
        if (event->type != FTRACE_PRINT)
            continue;
        ARRAY_RESERVE(&bundle->marks, bundle->marks.count + 1);
        Fields fields;
        if (fields_decode(&fields, event->payload) &&
            atrace_parse_plain(fields_text(&fields, FTRACE_PRINT_TEXT),
                               &bundle->marks.items[bundle->marks.count])) {
            event->type = PREFETCH_PARSED_MARK;
            event->mark = (uint32_t)bundle->marks.count++;
        }
    }
}

static void decode(void *job)
{
    OpenBundle *bundle = job;
    Kinds needed = bundle->bundles->storage->needed;
    bundle_queue_read(bundle->bundles, &bundle->entry, &bundle->bytes);
    bundle->is_whole =
        bundle_decode(buffer_text(&bundle->bytes), needed & THREAD_KINDS, &bundle->events);
    drop_unneeded(&bundle->events.groups[GROUP_FULL], bundle->is_needed, needed & THREAD_KINDS);
    for (EventGroup group = 0; group < GROUP_COUNT; group++)
        if (!is_in_place(&bundle->events.groups[group], &bundle->entry))
            place_in_time(&bundle->events.groups[group], &bundle->entry);
    parse_marks(bundle);
}

Prefetch prefetch_make(BundleQueue *bundles, Interned *interned)
{
    bool is_long = bundles->count > THREAD_POOL_MAX_JOBS;
    Prefetch prefetch = {bundles, interned,
                         .pool = thread_pool_make(is_long ? bundles->storage->threads : 1, decode)};
    for (FtraceType type = 0; type < FTRACE_TYPE_COUNT; type++)
        prefetch.is_needed[type] = ftrace_is_needed(bundles->storage, type);
    return prefetch;
}

// Every event counts for the trace's bounds, once all CPUs have data and its own has had a switch.
// If only the bounds are needed, this takes them from such a bundle's entry, and returns true.
static bool take_bounds(Prefetch *prefetch, const OpenBundle *bundle)
{
    const BundleEntry *entry = &bundle->entry;
    Storage *storage = prefetch->bundles->storage;
    if (!storage->needs_only_bounds || prefetch->bundles->windows.count > 1 ||
        bundle->due_ts <= bundle->window.whole_ts || entry->offset_ns != 0)
        return false;
    if ((entry->has_switches || entry->has_wakings) && !prefetch->has_switched[entry->cpu]) {
        prefetch->has_switched[entry->cpu] = entry->has_switches;
        return false;
    }
    rows_widen_bounds(&storage->rows, entry->from_ts);
    rows_widen_bounds(&storage->rows, entry->to_ts);
    interned_release(prefetch->interned, entry->period);
    return true;
}

static void submit_more(Prefetch *prefetch)
{
    Sorter *entries = &prefetch->bundles->sorter;
    while (sorter_next_ts(entries) != NEVER &&
           thread_pool_load(prefetch->pool) < THREAD_POOL_MAX_JOBS &&
           prefetch->size_ahead < MAX_SIZE_AHEAD) {
        OpenBundle *bundle = prefetch->spare ? prefetch->spare : NEW(OpenBundle);
        prefetch->spare = bundle->next_spare;
        bundle->bundles = prefetch->bundles;
        bundle->is_needed = prefetch->is_needed;
        bundle->interned = prefetch->interned;
        bundle->due_ts = sorter_next_ts(entries);
        sorter_take(entries, &bundle->entry, sizeof bundle->entry);
        bundle->window = prefetch->bundles->windows.items[bundle->entry.session];
        if (take_bounds(prefetch, bundle)) {
            prefetch_release(prefetch, bundle);
            continue;
        }
        prefetch->size_ahead += bundle->entry.size;
        thread_pool_submit(prefetch->pool, bundle);
    }
}

OpenBundle *prefetch_take(Prefetch *prefetch)
{
    // Waking a thread is slow, so it gets many bundles at a time.
    if (thread_pool_load(prefetch->pool) <= THREAD_POOL_MAX_JOBS / 2 &&
        prefetch->size_ahead <= MAX_SIZE_AHEAD / 2)
        submit_more(prefetch);
    OpenBundle *bundle = thread_pool_take(prefetch->pool);
    prefetch->size_ahead -= bundle ? bundle->entry.size : 0;
    return bundle;
}

static void free_bundle(OpenBundle *bundle)
{
    buffer_free(&bundle->bytes);
    bundle_events_free(&bundle->events);
    free(bundle->marks.items);
    free(bundle->comms.items);
    free(bundle);
}

void prefetch_release(Prefetch *prefetch, OpenBundle *bundle)
{
    if (bundle->entry.size > MAX_SIZE_AHEAD) {
        free_bundle(bundle);
        return;
    }
    bundle->next_spare = prefetch->spare;
    prefetch->spare = bundle;
}

void prefetch_free(Prefetch *prefetch)
{
    thread_pool_free(prefetch->pool);
    while (prefetch->spare) {
        OpenBundle *bundle = prefetch->spare;
        prefetch->spare = bundle->next_spare;
        free_bundle(bundle);
    }
}
