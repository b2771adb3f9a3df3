// Names the cause of a piece of a thread's time, and who is responsible for it.
#ifndef BLAME_WAIT_H
#define BLAME_WAIT_H

#include "blame/cause.h"
#include "blame/walk.h"

typedef struct {
    Name name;      // a thread, a process or a function
    Name process;   // that of a thread, where it tells more
    Name task;      // the method or slice that it was in
    int32_t tid;    // of `thread`, which a marker may tell alone; or 0
    Thread *thread; // the one that was waited for, or NULL
    int64_t weight; // nanoseconds or, for compute, samples
} Culprit;

typedef ARRAY(Culprit) Culprits;

// Whether the wait goes on in the culprit's thread. One that holds a CPU waits for nothing.
static inline bool wait_is_for_thread(Cause cause, const Culprit *culprit)
{
    return culprit->thread && cause != CAUSE_CONTENTION;
}

// Whether it can be a part of a deadlock. A sleep is known by its waker, so it ended: in a circle,
// it outlasted the wait that led to it, and was no part of that.
static inline bool wait_may_deadlock(Cause cause)
{
    return cause == CAUSE_LOCK || cause == CAUSE_BINDER;
}

// From its state, its markers and its waker.
Cause wait_cause(Engine *engine, const Piece *piece);

// Replaces `culprits` with those that the trace shows. Only a wait for a CPU, and the samples of
// compute, can have more than one.
void wait_find_culprits(Engine *engine, const Piece *piece, Cause cause, Culprits *culprits);

#endif
