#include "perfetto/sort/prefetch.h"

// The memory of a larger bundle is not kept for the next, and only one is decoded ahead.
enum { MAX_SIZE_AHEAD = 512 << 10 };

static void decode(void *job)
{
    OpenBundle *bundle = job;
    FtraceEvents *groups = bundle->events.groups;
    bundle_queue_read(bundle->bundles, &bundle->entry, &bundle->bytes);
    bundle->is_whole =
        bundle_decode(buffer_text(&bundle->bytes), bundle->choice->names_threads, &bundle->events);
    for (EventGroup group = 0; group < GROUP_COUNT; group++)
        events_place_in_time(&groups[group], &bundle->entry);
    events_prepare_full(&groups[GROUP_FULL], bundle->choice, bundle->entry.period, &bundle->marks);
    if (bundle->due_ts < MAX(bundle->window.start_ts, bundle->window.whole_ts))
        for (EventGroup group = 0; group < GROUP_COUNT; group++)
            events_apply_window(&groups[group], bundle->window);
}

Prefetch prefetch_make(BundleQueue *bundles, Interned *interned, int threads)
{
    return (Prefetch){bundles, interned, thread_pool_make(threads, decode),
                      .choice = events_choose(bundles->storage),
                      .most_ahead = threads > 1 ? THREAD_POOL_MAX_JOBS : 1};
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
           thread_pool_load(prefetch->pool) < prefetch->most_ahead &&
           prefetch->size_ahead < MAX_SIZE_AHEAD) {
        OpenBundle *bundle = prefetch->spare ? prefetch->spare : NEW(OpenBundle);
        prefetch->spare = bundle->next_spare;
        bundle->bundles = prefetch->bundles;
        bundle->choice = &prefetch->choice;
        bundle->due_ts = sorter_next_ts(entries);
        sorter_take(entries, &bundle->entry, sizeof bundle->entry);
        bundle->window = prefetch->bundles->windows.items[bundle->entry.session];
        if (take_bounds(prefetch, bundle)) {
            prefetch_release(prefetch, bundle);
            continue;
        }
        if (prefetch->spare_events.count > 0)
            bundle->events = prefetch->spare_events.items[--prefetch->spare_events.count];
        prefetch->size_ahead += bundle->entry.size;
        thread_pool_submit(prefetch->pool, bundle);
    }
}

OpenBundle *prefetch_take(Prefetch *prefetch)
{
    // Waking a thread is slow, so it gets many bundles at a time.
    if (thread_pool_load(prefetch->pool) <= prefetch->most_ahead / 2 &&
        prefetch->size_ahead <= MAX_SIZE_AHEAD / 2)
        submit_more(prefetch);
    OpenBundle *bundle = thread_pool_take(prefetch->pool);
    prefetch->size_ahead -= bundle ? bundle->entry.size : 0;
    return bundle;
}

static void free_bundle(OpenBundle *bundle)
{
    buffer_free(&bundle->bytes);
    free(bundle->marks.items);
    free(bundle);
}

void prefetch_release_events(Prefetch *prefetch, OpenBundle *bundle)
{
    if (bundle->entry.size > MAX_SIZE_AHEAD)
        bundle_events_free(&bundle->events);
    else
        ARRAY_PUSH(&prefetch->spare_events, bundle->events);
    bundle->events = (BundleEvents){0};
}

void prefetch_release(Prefetch *prefetch, OpenBundle *bundle)
{
    if (bundle->entry.size > MAX_SIZE_AHEAD) {
        free_bundle(bundle);
        return;
    }
    buffer_free(&bundle->bytes); // or all would grow to the size of the largest
    bundle->next_spare = prefetch->spare;
    prefetch->spare = bundle;
}

void prefetch_free(Prefetch *prefetch)
{
    thread_pool_free(prefetch->pool);
    for (size_t i = 0; i < prefetch->spare_events.count; i++)
        bundle_events_free(&prefetch->spare_events.items[i]);
    free(prefetch->spare_events.items);
    while (prefetch->spare) {
        OpenBundle *bundle = prefetch->spare;
        prefetch->spare = bundle->next_spare;
        free_bundle(bundle);
    }
}
