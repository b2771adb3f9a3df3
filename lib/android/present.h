// What the viewer saw: the refreshes that showed nothing new although a frame was due.
//
// The frame timeline says when each frame was presented. Without it, SurfaceFlinger has a counter
// for each layer, which rises when a buffer is queued and falls when one is latched.
#ifndef ANDROID_PRESENT_H
#define ANDROID_PRESENT_H

#include "android/frame.h"
#include "android/vsync.h"

typedef struct {
    Track *queue;     // its counter
    size_t next;      // the first point that no frame has claimed
    int64_t delay_ns; // how long after queueBuffer the counter may rise
} Layer;

typedef struct {
    ARRAY(Layer) layers;
    int64_t present_ts[2]; // of its latest frame by the timeline, and by the counters; or 0
} ProcessDisplay;

// It starts as {0}.
typedef ARRAY(ProcessDisplay) Displays;

// Finds the process of each layer.
void present_find_layers(Displays *displays, Timeline *timeline);

// Sets the frame's `skipped`, and `is_seen` if that is known. Frames come in order.
void present_count_skipped(Displays *displays, Timeline *timeline, Frame *frame);

void present_free(Displays *displays);

#endif
