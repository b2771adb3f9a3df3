// One frame of one process.
#ifndef ANDROID_FRAME_H
#define ANDROID_FRAME_H

#include "android/jank_types.h"
#include "timeline/timeline.h"

// Only this much of one frame is examined.
#define FRAME_LONGEST_WINDOW (10000 * NS_PER_MS)

#define NO_TOKEN INT64_C(-1)

// The phases of a frame's window.
enum { FRAME_BEFORE, FRAME_UI, FRAME_RENDER, FRAME_GPU };

// SurfaceFlinger's own frame. A range that was not recorded is {0}.
typedef struct {
    int64_t token;
    Range expected, actual;
} DisplayFrame;

typedef struct {
    Process *process;
    int64_t token;
    int64_t id;     // the token or, with no timeline, the ts of the doFrame
    Range range;    // from its actual start to its actual end
    int64_t due_ts; // when it should have started
    int64_t budget_ns, overrun_ns;
    bool has_budget;
    bool is_estimate; // there is no timeline
    bool is_surface;  // its thread draws by itself, and has no DrawFrame
    bool is_late;
    bool is_cut; // the trace ends before it does, so it has no length and no budget
    unsigned types;
    Buffer type_names;
    int64_t display_token;
    DisplayFrame display;
    bool is_counted; // it has the best sign of being drawn that the trace has

    // A thread is NULL where its slice was not recorded.
    Thread *ui_thread, *render_thread, *gpu_waiter;
    Range ui;               // doFrame
    Range first_draw, draw; // the first DrawFrame, and the last
    Range queued;           // from its first queueBuffer to the end of its last; {0} if it has none
    int64_t cpu_ns;         // Macrobenchmark's frameDurationCpuMs, or -1
    Thread *usual_ui_thread; // of the process's latest doFrame, or NULL
    bool has_view, has_gfx;  // whether the trace has these categories at its time

    int64_t period_ns; // of the display, or 0
    int64_t resync_ns; // how much earlier than its deadline says it was wanted
    int64_t skipped;   // the refreshes that it cost the viewer
    bool is_seen;      // whether that is known

    int64_t next_ts; // when a later frame took over the UI thread, or INT64_MAX
} Frame;

// Numbers the runs of frames that follow each other: a process has its views', and its surfaces'.
static inline size_t frame_stream(const Frame *frame)
{
    return 2 * (size_t)frame->process->number + frame->is_surface;
}

// What has no phase has an empty name.
static inline const char *frame_phase_name(int phase)
{
    return phase < 0 ? "" : (const char *const[]){"before", "ui", "render", "gpu"}[phase];
}

// The part of the frame that is examined.
static inline Range frame_window(const Frame *frame)
{
    return (Range){frame->due_ts, MIN(frame->range.end, frame->due_ts + FRAME_LONGEST_WINDOW)};
}

// When its own work began.
static inline int64_t frame_start_ts(const Frame *frame)
{
    return frame->ui_thread ? frame->ui.ts : frame->range.ts;
}

// The frame is valid only during the call.
typedef void (*FrameHandler)(void *context, const Frame *frame);

typedef struct {
    size_t counted, unjudged; // the second have no known deadline
} FrameCounts;

#endif
