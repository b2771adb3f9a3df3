// A window is a span of time to explain, along its critical path: at each moment, the thread that
// the others wait for.
#ifndef BLAME_WINDOW_H
#define BLAME_WINDOW_H

#include "blame/cause.h"
#include "timeline/timeline.h"

// A phase is a number that the caller gives to a part of its windows.
enum { WINDOW_MAX_PHASES = 8 };

typedef struct {
    int phase;
    int handoff_phase; // of the time in which the thread waits for the window's renderer
    Thread *thread;    // may be NULL if `cause` is set
    Range range;
    bool has_cause; // the thread is not looked at
    Cause cause;
} Segment;

// One thread, a start and an end take only window_of_thread. The rest is 0 where it does not apply.
typedef struct {
    Range range;
    ARRAY(Segment) path; // without a gap

    // A sleep of `owner` that `renderer` ends is followed there, as a part of the path.
    Thread *owner, *renderer;
    // The thread that marks the waits for the GPU. A renderer's sleep may end with one.
    Thread *gpu_waiter;
    // A MARKER_WINDOW that began before this is the work of an earlier window: a knock-on.
    int64_t earlier_ts;
    // A sleep outside any slice that began before this may be idleness, so its cause is unknown.
    int64_t idle_ts;
    // A slice that began before this and never ended has lost its end, and does not count.
    int64_t open_ts;
    // The position of the owner's outermost slice that counts.
    uint32_t first_slice;
    // Buffers are there, so a wait for one is a wait for the compositor.
    bool has_buffers;
} Window;

// Makes it that thread's range, and keeps its memory. A window ends with free(path.items).
static inline void window_of_thread(Window *window, Thread *thread, Range range)
{
    *window = (Window){
        .range = range, .path = {window->path.items, 0, window->path.capacity}, .owner = thread};
    ARRAY_PUSH(&window->path, (Segment){.thread = thread, .range = range});
}

#endif
