// The states of a thread over time.
#ifndef TIMELINE_STATES_H
#define TIMELINE_STATES_H

#include "timeline/timeline.h"

// All the time for which a thread stays in one state.
typedef struct {
    Range range;
    ThreadState state;
    int32_t cpu;   // while it runs, or TIMELINE_NO_ID
    int32_t waker; // the tid that ended it: 0 for an interrupt, or TIMELINE_NO_ID
    Name function; // in which it is uninterruptible
    bool is_io_wait;
    bool is_woken;      // runnable after a wait, and not preempted
    bool is_irq;        // and that by an interrupt
    bool ends_in_a_run; // with no time on a run queue between
    char letters[4];    // the state as the kernel spells it
} Span;

// Adds a state row.
void states_add(Timeline *timeline, Thread *thread, const Row *row);

// Takes over the thread's first states, for which this row stands.
void states_adopt(Thread *thread, const Row *row, Track *track);

static inline bool states_is_woken(StateRecord record)
{
    return (record.state == STATE_RUNNABLE) & (record.detail != STATE_NO_DETAIL);
}

// A gap is STATE_UNRECORDED.
Span states_at(Timeline *timeline, Thread *thread, int64_t ts);

// How long the record at that position lasts, for a reader of all of them. It may be 0.
static inline int64_t states_record_ns(Timeline *timeline, Thread *thread, size_t at, int64_t ts)
{
    if (at + 1 < thread->states.count)
        return TRACK_AT(&timeline->pages, &thread->states, StateRecord, at + 1).ts - ts;
    Span last = states_at(timeline, thread, ts);
    return last.state == STATE_UNRECORDED ? 0 : range_ns(last.range);
}

static inline bool states_is_awake(ThreadState state)
{
    return state != STATE_SLEEPING && state != STATE_UNRECORDED;
}

// Adds the time that the thread spent in each state.
void states_sum(Timeline *timeline, Thread *thread, Range range, int64_t ns[STATE_COUNT]);

// Passes quickly over the states from `ts` on, up to one that may be a wait for I/O, or a wait that
// one of these tids ended.
int64_t states_next_wait_ts(Timeline *timeline, Thread *thread, int64_t ts, const IdMap *wakers);

// A thread may be woken just before it leaves the CPU, and then shows as asleep while it waits for
// one. Such a sleep has no waker, and the CPU that ends it is busy throughout.
bool states_was_woken_early(Timeline *timeline, Thread *thread, const Span *sleep);

// Calls `take` with each thread that ran on the CPU in that range, and for how long.
void states_of_cpu(Timeline *timeline, int32_t cpu, Range range,
                   void (*take)(void *context, Thread *thread, int64_t ns), void *context);

// Whether that thread ended the sleep. Without wakers, it did if it was awake just before.
bool states_was_woken_by(Timeline *timeline, const Span *sleep, Thread *other);

#endif
