// Gives frames their slices: doFrame, DrawFrame, queueBuffer and the wait for the GPU.
#ifndef ANDROID_FRAME_SLICES_H
#define ANDROID_FRAME_SLICES_H

#include "android/frame_builder.h"

// Landmarks must come in the order of time.
void frame_slices_add(FrameBuilder *frames, Landmark at);

// Opens the thread's next frame after `ts`, if it draws to a surface by itself.
void frame_slices_open_surface(FrameBuilder *frames, Thread *thread, int64_t ts);

#endif
