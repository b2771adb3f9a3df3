// The ftrace events of the bundles that are due, in a lane for each CPU and group.
#ifndef PERFETTO_ORDER_LANES_H
#define PERFETTO_ORDER_LANES_H

#include "perfetto/order/supply.h"

// A bundle stays in memory from its first event to its last, and a real CPU has one at a time.
enum { LANES_MAX_OPEN_BUNDLES = 100000 };

// What is left of one group of a bundle.
typedef struct {
    const Event *next, *end;
    OpenBundle *bundle;
} Run;

typedef struct {
    ARRAY(Run) runs; // a heap, with the earliest first
    Group group;
} Lane;

typedef struct {
    Lane *lanes;
    size_t count;
    Tournament tournament;
    Supply *supply;
    size_t open_count;
} Lanes;

Lanes lanes_make(Supply *supply);

// Puts its events in their lanes. After the last of them it goes back to the supply.
void lanes_open_bundle(Lanes *lanes, Trace *trace, OpenBundle *bundle);

void lanes_reorder(Lanes *lanes, Trace *trace, size_t lane);

// Another core wrote the events, and there are more lanes than the hardware follows by itself.
static inline void lanes_fetch_ahead(const void *at)
{
    __builtin_prefetch((const void *)((uintptr_t)at + 256)); // NOLINT: it may be past the end
}

// Passes the first event of a lane.
static inline void lanes_advance(Lanes *lanes, Trace *trace, size_t lane)
{
    Run *run = lanes->lanes[lane].runs.items;
    lanes_fetch_ahead(run->next);
    if (lanes->lanes[lane].group == GROUP_FULL)
        lanes_fetch_ahead(run->next->payload.data);
    if (++run->next < run->end && lanes->lanes[lane].runs.count == 1)
        tournament_set(lanes->tournament, lane, run->next->ts);
    else
        lanes_reorder(lanes, trace, lane);
}

// Every lane is empty by then.
void lanes_free(Lanes *lanes);

#endif
