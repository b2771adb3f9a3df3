// The ftrace events of the bundles that are due, in a queue for each CPU and group.
#ifndef PERFETTO_SORT_MERGE_H
#define PERFETTO_SORT_MERGE_H

#include "perfetto/sort/prefetch.h"

// A bundle stays in memory from its first event to its last, and a real CPU has one at a time.
enum { MERGE_MAX_OPEN_BUNDLES = 100000 };

// What is left of one group of a bundle.
typedef struct {
    const FtraceEvent *next, *end;
    OpenBundle *bundle;
} EventRun;

typedef struct {
    ARRAY(EventRun) runs; // a heap, with the earliest first
    EventGroup group;
} EventQueue;

typedef struct {
    EventQueue *queues;
    size_t count;
    Tournament tournament;
    Prefetch *prefetch;
    size_t open_count;
} Merge;

Merge merge_make(Prefetch *prefetch);

// Puts its events in their queues. After the last of them it goes back to the prefetch.
void merge_add_bundle(Merge *merge, OpenBundle *bundle);

void merge_reorder(Merge *merge, size_t queue);

// Another core wrote the events, and there are more queues than the hardware follows by itself.
static inline void merge_fetch_ahead(const void *at)
{
    __builtin_prefetch((const void *)((uintptr_t)at + 256)); // NOLINT: it may be past the end
}

// Passes the first event of a queue. If that gives false, call merge_reorder when done with it.
static inline bool merge_advance(Merge *merge, size_t queue)
{
    EventRun *run = merge->queues[queue].runs.items;
    merge_fetch_ahead(run->next);
    if (++run->next == run->end || merge->queues[queue].runs.count > 1)
        return false;
    tournament_set(merge->tournament, queue, run->next->ts);
    return true;
}

// Every queue is empty by then.
void merge_free(Merge *merge);

#endif
