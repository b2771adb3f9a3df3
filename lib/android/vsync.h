// The display's refresh period, for traces with no frame timeline.
#ifndef ANDROID_VSYNC_H
#define ANDROID_VSYNC_H

#include "timeline/timeline.h"

// The commonest gap between the ticks around `ts`, or 0 if too few agree on one. The ticks are
// Points: the times of something that follows the vsync.
int64_t vsync_period_ns(PageStore *pages, Track *ticks, int64_t ts);

#endif
