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
    bool has_expected, has_actual, has_view_draw, has_gpu_wait;
    int64_t wanted_ts; // the earliest time at which it can have waited for the UI thread
    int64_t lookback_ns;
} JankDraft;

// What a process's earlier frames tell about the vsync. It starts as {0}.
typedef struct {
    JankTicks do_frames;
    int64_t due_ts, period_ns;
} JankRhythm;

void jank_draft_add_row(JankDraft *draft, const JankTimelineRow *row);

// Moves the timeline rows of a resynced frame's second token to its first.
void jank_draft_take_rows(JankDraft *draft, JankDraft *twin);

// An estimated frame lasts until the last of its slices has ended.
void jank_draft_extend(JankDraft *draft, int64_t end);

// Gives the wait to one of a process's drafts, which are newest first, and may be NULL.
void jank_draft_give_gpu_wait(JankDraft *const *recent, size_t count, JankRange wait,
                              int64_t last_wait_end);

// Each sets the frame's id, due time, budget and lateness.
void jank_draft_time_by_timeline(JankDraft *draft);
void jank_draft_time_by_vsync(JankDraft *draft, const JankTicks *vsyncs, JankRhythm *rhythm);

#endif
