// The frames of threads that draw by themselves, such as those of Flutter and of games. No slice
// marks such a frame but the queueBuffer that ends it.
#ifndef ANDROID_SURFACES_H
#define ANDROID_SURFACES_H

#include "android/frame.h"
#include "android/vsync.h"
#include "blame/window.h"
#include "timeline/slices.h"

typedef struct {
    uint32_t key; // its thread's number
    Thread *thread;
    Track queued; // Points: the end of each queueBuffer
    size_t next;
    bool has_draw_frames;
} Surface;

typedef struct {
    Timeline *timeline;
    PageStore pages;
    KEYED(Surface) of_threads;
    Window window;
} Surfaces;

// The thread's next frame, if it draws by itself and has one that is not yet given and follows a
// buffer that was queued by `ts`. So each frame is given before it starts.
bool surfaces_next_frame(Surfaces *surfaces, Thread *thread, int64_t ts, Ticks vsyncs,
                         Frame *frame);

// It starts as {.timeline = timeline}, and then takes each queueBuffer and DrawFrame in order.
void surfaces_add_queue(Surfaces *surfaces, Thread *thread, const Slice *queue);
void surfaces_add_draw_frame(Surfaces *surfaces, Thread *thread);

// Makes the frame last until the GPU has drawn it, if its gpu_waiter shows when that was.
void surfaces_add_gpu_wait(Timeline *timeline, Frame *frame);

void surfaces_free(Surfaces *surfaces);

#endif
