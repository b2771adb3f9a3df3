// A frame that rows are still adding to, and the sums that turn it into a Frame.
#ifndef ANDROID_PENDING_FRAME_H
#define ANDROID_PENDING_FRAME_H

#include "android/frame.h"
#include "android/vsync.h"

typedef struct {
    Frame frame;
    uint32_t slot;
    int64_t first_ts;
    int64_t tokens[2]; // the second is a resynced frame's
    Range expected;
    bool has_expected, has_actual, has_view_draw, has_gpu_wait;
    int64_t wanted_ts; // the earliest time at which it can have waited for the UI thread
    int64_t lookback_ns;
} PendingFrame;

// What a process's earlier frames tell about the vsync. It starts as {0}.
typedef struct {
    PageStore *pages;
    Track do_frames;
    int64_t due_ts, period_ns;
} FrameRhythm;

void pending_frame_add_row(PendingFrame *pending, const TimelineFrame *row, Text type_names);

// Moves the timeline rows of a resynced frame's second token to its first.
void pending_frame_take_rows(PendingFrame *pending, PendingFrame *twin);

// An estimated frame lasts until the last of its slices has ended.
void pending_frame_extend(PendingFrame *pending, int64_t end);

// Gives the wait to one of a process's pending frames, which are newest first, and may be NULL.
void pending_frame_give_gpu_wait(PendingFrame *const *recent, size_t count, Range wait,
                                 int64_t last_wait_end);

// Each sets the frame's id, due time, budget and lateness.
void pending_frame_time_by_timeline(PendingFrame *pending);
void pending_frame_time_by_vsync(PendingFrame *pending, Ticks vsyncs, FrameRhythm *rhythm);

#endif
