#include "perfetto/sort/merge.h"

Merge merge_make(Prefetch *prefetch)
{
    const BundleQueue *bundles = prefetch->bundles;
    size_t count = QUEUE_FIRST_FTRACE + bundles->queue_count;
    Merge merge = {memory_zeroed(count, sizeof(EventQueue)), count, tournament_make(count),
                   prefetch, 0};
    for (EventGroup group = 0; group < GROUP_COUNT; group++)
        for (size_t cpu = 0; cpu < bundles->queues[group].count; cpu++)
            merge.queues[bundles->queues[group].items[cpu]].group = group;
    return merge;
}

static bool comes_before(const EventRun *a, const EventRun *b)
{
    return a->next->ts != b->next->ts ? a->next->ts < b->next->ts
                                      : a->bundle->entry.arrival < b->bundle->entry.arrival;
}

static void push_run(EventQueue *queue, EventRun run)
{
    ARRAY_PUSH(&queue->runs, run);
    EventRun *runs = queue->runs.items;
    size_t at = queue->runs.count - 1;
    for (; at > 0 && comes_before(&run, &runs[(at - 1) / 2]); at = (at - 1) / 2)
        runs[at] = runs[(at - 1) / 2];
    runs[at] = run;
}

static void sink_first_run(EventQueue *queue)
{
    EventRun *runs = queue->runs.items;
    EventRun run = runs[0];
    size_t at = 0;
    for (size_t child = 1; child < queue->runs.count; at = child, child = 2 * at + 1) {
        child += child + 1 < queue->runs.count && comes_before(&runs[child + 1], &runs[child]);
        if (!comes_before(&runs[child], &run))
            break;
        runs[at] = runs[child];
    }
    runs[at] = run;
}

static void release(Merge *merge, OpenBundle *bundle)
{
    if (--bundle->runs_left > 0)
        return;
    interned_release(bundle->interned, bundle->entry.period);
    prefetch_release(merge->prefetch, bundle);
    merge->open_count--;
}

void merge_reorder(Merge *merge, size_t queue)
{
    EventQueue *changed = &merge->queues[queue];
    EventRun *first = changed->runs.items;
    if (first->next == first->end) {
        release(merge, first->bundle);
        *first = changed->runs.items[--changed->runs.count];
    }
    sink_first_run(changed);
    tournament_set(merge->tournament, queue, changed->runs.count ? first->next->ts : NEVER);
}

void merge_add_bundle(Merge *merge, OpenBundle *bundle)
{
    if (++merge->open_count > MERGE_MAX_OPEN_BUNDLES)
        fail("%s: more than %d packets of ftrace events overlap in time, so the trace is corrupt",
             merge->prefetch->bundles->storage->name, MERGE_MAX_OPEN_BUNDLES);
    bundle->runs_left = 1;
    for (EventGroup group = 0; group < GROUP_COUNT; group++) {
        const FtraceEvents *events = &bundle->events.groups[group];
        if (events->count == 0 ||
            bundle->entry.cpu >= merge->prefetch->bundles->queues[group].count)
            continue;
        size_t queue = merge->prefetch->bundles->queues[group].items[bundle->entry.cpu];
        push_run(&merge->queues[queue], (EventRun){events->items, ARRAY_END(events), bundle});
        tournament_set(merge->tournament, queue, merge->queues[queue].runs.items->next->ts);
        bundle->runs_left++;
    }
    release(merge, bundle);
}

void merge_free(Merge *merge)
{
    for (size_t queue = 0; queue < merge->count; queue++)
        free(merge->queues[queue].runs.items);
    free(merge->queues);
    free(merge->tournament.nodes);
}
