// The tables of jankblame. The timeline has ANDROID_BLAME_KINDS.
#ifndef ANDROID_JANKBLAME_H
#define ANDROID_JANKBLAME_H

#include "timeline/timeline.h"

// `process` is a PROCESS or NULL, and `every_ns` an interval or 0.
void jankblame_write_frames(Timeline *timeline, const char *process);
void jankblame_write_causes(Timeline *timeline, const char *process, int64_t every_ns);
void jankblame_write_slices(Timeline *timeline, const char *process, int64_t frame);

#endif
