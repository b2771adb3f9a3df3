// Decides who missed a frame's deadline, why, and in which slice.
#ifndef JANK_VERDICT_H
#define JANK_VERDICT_H

#include "jank/excess.h"
#include "jank/trace.h"

// A frame with all that is needed to judge it once the history has moved on.
typedef struct {
    JankFrame frame;
    Text process;
    JankProfile profile;
    JankDisplayFrame display;
    bool follows_late;           // no healthy frame or pause came between it and the last late one
    int64_t late_id;             // that frame
    int64_t origin_id;           // that frame's origin
    bool has_slices, has_states; // the trace has, by now
    int64_t trace_start_ts;
} JankCase;

// Who accounts for the most of a cause. It is named as the culprit unless it is one of many.
typedef struct {
    Text name, process, task;
    int64_t weight, all_weights; // as in a JankShare
} JankSuspect;

typedef struct {
    JankSide side;
    JankCause cause;
    JankPhase phase;
    Text thread, slice, culprit;
    double explained_pct; // NAN where the jank type decided
    int64_t origin_id;    // the frame that a knock-on or stuffed one goes back to, else its own

    // The rest is set only where the frame was examined.
    bool is_examined, has_baseline;
    bool is_ordinary;     // it took about as long as the healthy frames
    const JankStep *step; // NULL if none stands out
    // Of the step or, without one, of the phase. For low-freq and little-core, of running time.
    int64_t own_ns, usual_ns, cause_ns;
    int64_t behind_ns; // spent behind a late frame, or waiting for the buffer that it held
    JankSuspect suspect;
    JankSlowdown slowdown;
} JankVerdict;

// Whether the verdict will rest on the profile, and not on the jank type alone.
bool jank_verdict_needs_profile(const JankFrame *frame);

JankVerdict jank_verdict_reach(const JankCase *late, JankBaseline baseline, const Intern *names);

#endif
