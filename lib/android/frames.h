// Puts frames together from timeline rows and Android's own slices.
#ifndef ANDROID_FRAMES_H
#define ANDROID_FRAMES_H

#include "android/frame.h"

// Hands over each frame, in the order of their starts.
FrameCounts frames_find(Timeline *timeline, FrameHandler handler, void *context);

// Fails if the trace had no frames, and warns of those that could not be judged.
void frames_require_some(const Timeline *timeline, FrameCounts counts);

#endif
