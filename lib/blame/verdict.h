// A verdict is the part of a breakdown that most exceeds the peers'.
#ifndef BLAME_VERDICT_H
#define BLAME_VERDICT_H

#include "blame/excess.h"

// What is known of when the window should have ended. It is {0} if nothing is.
typedef struct {
    bool is_known;
    int64_t overrun_ns;
    int64_t over_budget_ns;       // the part of the window that is examined, less its budget
    bool buffer_wait_is_knock_on; // an earlier window held the buffer
    bool is_met;                  // so its largest part is wanted, and not its excess
} Deadline;

// Who accounts for the most of a cause.
typedef struct {
    Share share; // its largest
    int64_t weight, all_weights;
} Suspect;

typedef struct {
    Cause cause;
    int phase;        // VERDICT_NO_PHASE if nothing is in excess
    Thread *thread;   // may be NULL
    const Step *step; // NULL if none stands out
    Name culprit;     // 0 if the suspect is one of many
    double explained_pct;
    bool has_peers;
    bool is_ordinary; // it took about as long as they do
    // Of the step or, without one, of the phase. For low-freq and little-core, of running time.
    int64_t own_ns, usual_ns, cause_ns;
    int64_t behind_ns; // spent behind an earlier window, or waiting for the buffer that it held
    Suspect suspect;
    Slowdown slowdown;
} Verdict;

enum { VERDICT_NO_PHASE = -1 };

#define VERDICT_UNKNOWN                                                                            \
    ((Verdict){.cause = CAUSE_UNKNOWN, .phase = VERDICT_NO_PHASE, .explained_pct = NAN})

// The breakdown has its shares, and must outlive the verdict.
Verdict verdict_reach(const Breakdown *breakdown, const Baseline *baseline, Deadline deadline);

// The state that its cause stands for. A thread that collects garbage itself runs.
static inline const char *verdict_state(const Verdict *verdict)
{
    bool collects = verdict->cause == CAUSE_GC && verdict->suspect.share.state == STATE_RUNNING;
    return cause_state(collects ? CAUSE_COMPUTE : verdict->cause);
}

// The guilty slice, or NULL.
static inline const Slice *verdict_slice(const Verdict *verdict)
{
    return verdict->step && verdict->step->is_slice ? &verdict->step->longest : NULL;
}

#endif
