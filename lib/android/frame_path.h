// The critical path of a frame, from when it was due to its end: the UI thread, RenderThread, and
// then the GPU.
#ifndef ANDROID_FRAME_PATH_H
#define ANDROID_FRAME_PATH_H

#include "android/frame.h"
#include "blame/window.h"

// What the process's earlier frames did.
typedef struct {
    Range late;     // from the last slice that its late frames began, to their end
    bool is_steady; // it has drawn lately, so it has its buffers
} FrameContext;

// It starts as {0}.
typedef struct {
    Range late;       // as in a FrameContext
    int64_t last_end; // of any frame, or 0
} FrameHistory;

// Returns the frame's context, and adds the frame to the history of its stream.
FrameContext frame_path_add_history(FrameHistory *history, const Frame *frame);

// Replaces the window, and keeps its memory.
void frame_path_find(Window *window, Timeline *timeline, const Frame *frame, FrameContext context);

#endif
