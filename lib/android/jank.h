// Judges the late frames of a trace against their healthy neighbours, in the order of their starts.
#ifndef ANDROID_JANK_H
#define ANDROID_JANK_H

#include "android/jank_verdict.h"

typedef struct {
    const char *process; // NULL for all
    int64_t only_frame;  // NO_TOKEN, or a frame to hand over with its calls, late or not
    // The frame is valid only during the call. One that was in time has no verdict.
    void (*handler)(void *context, Engine *engine, const JudgedFrame *late);
    void *context;
} JankOptions;

// Warns of late frames that --visible leaves out only because the trace cannot say.
void jank_warn_unseen(size_t count);

// The timeline has ANDROID_BLAME_KINDS.
void jank_judge_frames(Timeline *timeline, JankOptions options);

#endif
