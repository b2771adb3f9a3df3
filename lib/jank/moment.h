// Names the cause of a stretch of one thread's time, and who is responsible for it.
#ifndef JANK_MOMENT_H
#define JANK_MOMENT_H

#include "jank/cause.h"
#include "jank/history.h"
#include "jank/markers.h"

// Throughout its range, the thread is in one state and in the same slices.
typedef struct {
    const JankThread *thread;
    JankRange range;
    JankSpan span;
    JankMarker marker; // the innermost of those that tell what the thread waits for
    const JankSlice *marked;
    bool awaits_buffer;
} JankMoment;

// Names are numbers in the history's `names`.
typedef struct {
    uint32_t step; // for the caller to fill in
    JankCause cause;
    uint32_t culprit;
    uint32_t process; // the culprit's, where that tells more
    uint32_t task;    // the method or slice that the culprit was in
    int64_t weight;   // nanoseconds or, for compute, samples
} JankShare;

typedef ARRAY(JankShare) JankShares;

JankCause jank_moment_cause(const JankHistory *history, const JankMoment *moment);

// Appends the moment's culprits, if the trace shows any.
void jank_moment_blame(JankShares *shares, JankHistory *history, const JankMoment *moment,
                       JankCause cause);

#endif
