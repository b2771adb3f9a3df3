// Puts frames together from timeline rows and Android's own slices.
#ifndef ANDROID_FRAMES_H
#define ANDROID_FRAMES_H

#include "android/frame.h"

// The frame is valid only during the call.
typedef void (*FrameHandler)(void *context, const Frame *frame);

typedef struct {
    size_t counted, unjudged; // the second have no known deadline
} FrameCounts;

// Hands over each frame, in the order of their starts.
FrameCounts frames_find(Timeline *timeline, FrameHandler handler, void *context);

// Fails if the trace had no frames, and warns of those that could not be judged.
void frames_require_some(const Timeline *timeline, FrameCounts counts);

#endif
