// Where the time of a window went. Every nanosecond is booked once: to a path of slices, a cause
// and a culprit.
#ifndef BLAME_BREAKDOWN_H
#define BLAME_BREAKDOWN_H

#include "blame/cpu_load.h"
#include "blame/wait.h"
#include "blame/window.h"

typedef struct {
    int64_t ns[CAUSE_BOOKED_COUNT];
} CauseTimes;

// The own time of all the slices that have one path. A path starts with a phase and a thread, and
// one that goes no further holds the time outside any slice.
typedef struct {
    uint32_t path;   // the same number in every breakdown
    uint32_t parent; // in `steps`, if it is a slice
    int phase;
    Thread *thread;
    Slice longest;
    uint32_t calls;
    int64_t last_call_ts;
    size_t last_call; // in `calls`, from 1
    bool is_slice, has_children;
    CauseTimes times;
} Step;

// The part of a step's time under one cause that one culprit, or none, accounts for.
typedef struct {
    struct {
        uint32_t step, cause;
        Name culprit;
    } key;
    int64_t weight;  // as a Culprit's. The samples of compute are beside its time, which has none.
    Culprit largest; // of the pieces that add up to it
    Thread *thread;  // and where that piece is
    Range range;
    ThreadState state;
    Range slice; // the longest instance of the step that has such a piece
    int32_t slice_tid;
    uint64_t last_added;
} Share;

// One slice, or one stretch outside any.
typedef struct {
    uint32_t step;
    size_t depth;
    Slice slice;
    Range range;
    int64_t state_ns[STATE_COUNT];
} SliceCall;

// It starts as {0}, with the flags that are wanted.
typedef struct {
    bool keeps_shares, keeps_calls;
    Range range; // of the last window
    ARRAY(Step) steps;
    Map step_of_path;
    CauseTimes phases[WINDOW_MAX_PHASES];
    ARRAY(CpuLoad) loads; // by phase
    KEYED(Share) shares;
    uint64_t added;
    ARRAY(SliceCall) calls;
} Breakdown;

// Several windows can be added to one breakdown.
void breakdown_add(Breakdown *breakdown, Engine *engine, const Window *window);

// NULL if no time was spent there.
static inline const Step *breakdown_step(const Breakdown *breakdown, uint32_t path)
{
    uint32_t at = map_get(&breakdown->step_of_path, path);
    return at == MAP_ABSENT ? NULL : &breakdown->steps.items[at];
}

static inline CpuLoad breakdown_load(const Breakdown *breakdown, int phase)
{
    return (size_t)phase < breakdown->loads.count ? breakdown->loads.items[phase] : (CpuLoad){0};
}

int64_t breakdown_total_ns(const CauseTimes *times);

void breakdown_free(Breakdown *breakdown);

#endif
