// Switches and wakings, which give the sched rows of CPUs and the state rows of threads.
#ifndef FTRACE_SCHED_H
#define FTRACE_SCHED_H

#include "storage/states.h"

typedef struct {
    ThreadId thread; // 0 before its first switch
    int32_t tid;
    RowId row;
} SchedCpu;

typedef struct {
    LeftState state;
    uint64_t key; // of the kernel's version and the bits; 0 for none
} DecodedState;

// It starts as {.storage = storage, .states = {storage}}.
typedef struct {
    Storage *storage;
    ARRAY(SchedCpu) cpus;
    StateStore states;
    DecodedState decoded[61]; // a prime, since the states are single bits
} SchedTracker;

typedef struct {
    int64_t ts;
    uint32_t cpu;
    ThreadId previous, next;
    const LeftState *previous_state;
    int32_t prio;
} Switch;

void sched_switch(SchedTracker *sched, Switch change);

// `irq` is a Flag.
void sched_wake(SchedTracker *sched, int64_t ts, ThreadId woken, int32_t waker_tid, char irq);

// An event of the compact encoding, which leaves out the thread that was on the CPU.
typedef struct {
    int64_t ts;
    uint32_t cpu;
    int32_t tid;   // of the thread that runs next, or is woken
    bool is_early; // it gives no row, since not every CPU has data yet
} CompactEvent;

void sched_compact_switch(SchedTracker *sched, const CompactEvent *event, Name comm, int32_t prio,
                          uint16_t previous_state);
void sched_compact_waking(SchedTracker *sched, const CompactEvent *event, bool in_irq);

// Leaves it as it started, with its open rows open for good.
void sched_free(SchedTracker *sched);

#endif
