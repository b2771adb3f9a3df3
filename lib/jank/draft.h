// A frame that rows are still adding to, and the sums that turn it into a JankFrame.
#ifndef JANK_DRAFT_H
#define JANK_DRAFT_H

#include "jank/frames.h"
#include "jank/vsync.h"

typedef struct {
    JankFrame frame;
    uint32_t slot;
    int64_t first_ts;
    int64_t tokens[2]; // the second is a resynced frame's
    JankRange expected;
    bool has_expected, has_actual, has_view_draw;
    int64_t gpu_end;   // 0 if the wait for the GPU was not recorded
    int64_t wanted_ts; // the earliest time at which it can have waited for the UI thread
    int64_t lookback_ns;
} JankDraft;

// What a process's earlier frames tell about the vsync. It starts as {0}.
typedef struct {
    JankTicks do_frames;
    int64_t due_ts, period_ns;
} JankRhythm;

// Each sets the frame's id, due time, budget and lateness.
void jank_draft_time_by_timeline(JankDraft *draft);
void jank_draft_time_by_vsync(JankDraft *draft, const JankTicks *vsyncs, JankRhythm *rhythm);

#endif
