// The events of one CPU and group, from the bundles that are open. A queue starts as {0}.
#ifndef PERFETTO_SORT_EVENT_QUEUE_H
#define PERFETTO_SORT_EVENT_QUEUE_H

#include "perfetto/sort/prefetch.h"

// What is left of one group of a bundle.
typedef struct {
    const FtraceEvent *next, *end;
    OpenBundle *bundle;
} EventRun;

// To take an event, move `next` on, and call event_queue_reorder if it has reached `stop`.
typedef struct {
    const FtraceEvent *next, *stop;
    uint16_t cpu;
    ARRAY(EventRun) runs; // a heap, with the earliest first
} EventQueue;

void event_queue_add(EventQueue *queue, EventRun run);

// Returns the bundle of a run that has ended, or NULL.
OpenBundle *event_queue_reorder(EventQueue *queue);

static inline int64_t event_queue_next_ts(const EventQueue *queue)
{
    return queue->runs.count ? queue->next->ts : NEVER;
}

#endif
