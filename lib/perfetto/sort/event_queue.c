#include "perfetto/sort/event_queue.h"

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

// Bundles of one CPU hardly ever overlap, so a run is mostly taken to its end.
static void start_first_run(EventQueue *queue)
{
    queue->next = queue->runs.items->next;
    queue->stop = queue->runs.count == 1 ? queue->runs.items->end : queue->next + 1;
}

void event_queue_add(EventQueue *queue, EventRun run)
{
    if (queue->runs.count > 0)
        queue->runs.items->next = queue->next;
    queue->cpu = (uint16_t)run.bundle->entry.cpu;
    push_run(queue, run);
    start_first_run(queue);
}

OpenBundle *event_queue_reorder(EventQueue *queue)
{
    EventRun *first = queue->runs.items;
    first->next = queue->next;
    OpenBundle *ended = first->next == first->end ? first->bundle : NULL;
    if (ended)
        *first = queue->runs.items[--queue->runs.count];
    if (queue->runs.count > 0) {
        sink_first_run(queue);
        start_first_run(queue);
    }
    return ended;
}
