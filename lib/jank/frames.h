// Puts frames together from timeline rows and Android's own slices, and hands each one over, in
// the order of their starts, once no later row can add to it.
#ifndef JANK_FRAMES_H
#define JANK_FRAMES_H

#include "jank/history.h"
#include "jank/markers.h"
#include "jank/types.h"

// Only this much of one frame is examined, which bounds what must be remembered.
#define JANK_LONGEST_WINDOW (10000 * JANK_MS)

typedef struct {
    JankProcess *process;
    int64_t id;      // the token or, with no timeline, the ts of the doFrame
    JankRange range; // from its actual start to its actual end
    int64_t due_ts;  // when it should have started, as far back as the history goes
    int64_t budget_ns, overrun_ns;
    bool has_budget;
    bool is_estimate; // there is no timeline
    bool is_late;
    bool is_cut; // the trace ends before it does, so it has no length and no budget
    unsigned types;
    Buffer type_names;
    int64_t display_token;

    // A thread is NULL where its slice was not recorded.
    const JankThread *ui_thread, *render_thread;
    JankRange ui;    // doFrame
    JankRange draw;  // the last DrawFrame
    int64_t next_ts; // when a later frame took over the UI thread, or INT64_MAX
} JankFrame;

typedef struct {
    JankProcess *process;
    int64_t token, display_token;
    JankRange range;
    bool is_actual, is_cut;
    Text type_names;
} JankTimelineRow;

typedef struct JankFrames JankFrames;

// The frame is valid only during the call.
typedef void (*JankFrameHandler)(void *context, const JankFrame *frame);

JankFrames *jank_frames_new(JankFrameHandler handler, void *context);

// A row of SurfaceFlinger's own has no process.
void jank_frames_add_row(JankFrames *frames, const JankTimelineRow *row);
void jank_frames_add_tick(JankFrames *frames, int64_t ts);

// Call it before the slice is added to `thread->busy`.
void jank_frames_add_slice(JankFrames *frames, JankThread *thread, JankRange range, Text name);

// Hands over the frames that are complete at `now_ts`; INT64_MAX ends the trace.
// Returns the earliest time that the others can need.
int64_t jank_frames_settle(JankFrames *frames, int64_t now_ts);

// Fails if the trace had no frames, and warns of those that could not be judged.
void jank_frames_require_some(const JankFrames *frames, const char *file_name);

void jank_frames_free(JankFrames *frames);

// The part of the frame that is examined.
static inline JankRange jank_frame_window(const JankFrame *frame)
{
    return (JankRange){frame->due_ts, MIN(frame->range.end, frame->due_ts + JANK_LONGEST_WINDOW)};
}

// When its own work began.
static inline int64_t jank_frame_start_ts(const JankFrame *frame)
{
    return frame->ui_thread ? frame->ui.ts : frame->range.ts;
}

// Macrobenchmark's frameDurationCpuMs, or -1 without both slices.
static inline int64_t jank_frame_cpu_ns(const JankFrame *frame)
{
    bool known = frame->ui_thread && frame->render_thread && frame->draw.end >= frame->ui.ts;
    return known ? frame->draw.end - frame->ui.ts : -1;
}

#endif
