// Completes the frames to which no more rows can come, and gives them to the handler.
#ifndef ANDROID_FRAME_HANDOVER_H
#define ANDROID_FRAME_HANDOVER_H

#include "android/frame_builder.h"

// All rows before `now_ts` have been added.
void frame_handover_settle(FrameBuilder *frames, int64_t now_ts);

#endif
