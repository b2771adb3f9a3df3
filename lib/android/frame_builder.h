// The frames that are under way while a trace is read, by process and token.
#ifndef ANDROID_FRAME_BUILDER_H
#define ANDROID_FRAME_BUILDER_H

#include "android/pending_frame.h"
#include "android/present.h"
#include "android/surfaces.h"

enum { RECENT_FRAMES = 8 };

// What shows that a frame was drawn. Frames count only by the best sign that the trace has.
typedef enum { SIGN_NONE, SIGN_VIEW_DRAW, SIGN_DRAW_FRAME, SIGN_TIMELINE } DrawSign;

typedef struct {
    Map slot_of_token;
    PendingFrame *recent[RECENT_FRAMES]; // those with a doFrame, newest first; NULL once settled
    FrameRhythm rhythm;
    int64_t gpu_end;
    Thread *gpu_waiter, *ui_thread;
} ProcessFrames;

typedef struct {
    int64_t frame_ts, request_ts; // its latest doFrame, and first vsync request since
    PendingFrame *drawing;        // whose DrawFrame it began last
} ThreadFrames;

typedef struct {
    Timeline *timeline;
    FrameHandler handler;
    void *context;
    ARRAY(ProcessFrames) apps;
    ARRAY(PendingFrame *) slots, open;
    ARRAY(uint32_t) free_slots;
    ARRAY(ThreadFrames) threads;
    ARRAY(DisplayFrame) displays;
    Ticks vsyncs;
    Track presents; // Points: when each display frame was expected
    PageStore pages;
    Surfaces surfaces;
    Displays layers;
    bool has_view, has_gfx;
    DrawSign best_sign;
    FrameCounts counts;
} FrameBuilder;

// How far a frame's rows may lie outside it.
int64_t frame_builder_margin_ns(const FrameBuilder *frames);

ProcessFrames *frame_builder_app(FrameBuilder *frames, const Process *process);

// NULL if no open frame has that token.
PendingFrame *frame_builder_find(FrameBuilder *frames, const Process *process, int64_t token);

// Gives the open frame with that token, or a new one that starts at `ts`.
PendingFrame *frame_builder_open(FrameBuilder *frames, Process *process, int64_t token, int64_t ts);
void frame_builder_close(FrameBuilder *frames, PendingFrame *pending);

// SurfaceFlinger's frame with that token, which is empty until it has rows.
DisplayFrame *frame_builder_display(FrameBuilder *frames, int64_t token);

void frame_builder_free(FrameBuilder *frames);

#endif
