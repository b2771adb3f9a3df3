// The tables of janksum. The timeline has ANDROID_FRAME_KINDS.
#ifndef ANDROID_JANKSUM_H
#define ANDROID_JANKSUM_H

#include "timeline/timeline.h"

// `process` is a PROCESS or NULL, and `every_ns` an interval or 0.
void janksum_write_summary(Timeline *timeline, const char *process, int64_t every_ns);
void janksum_write_frames(Timeline *timeline, const char *process);

#endif
