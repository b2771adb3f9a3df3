// The display's rhythm, for traces with no frame timeline.
#ifndef JANK_VSYNC_H
#define JANK_VSYNC_H

#include "jank/history.h"

// The recent times of something that follows the vsync, in order. It starts as {0}.
typedef ARRAY(int64_t) JankTicks;

void jank_ticks_add(JankTicks *ticks, int64_t ts);

// The commonest gap between the ticks around `ts`, or 0 if too few agree on one.
int64_t jank_ticks_period(const JankTicks *ticks, int64_t ts);

#endif
