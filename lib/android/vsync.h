// The display's refresh period, from the times of something that follows the vsync.
#ifndef ANDROID_VSYNC_H
#define ANDROID_VSYNC_H

#include "timeline/timeline.h"

typedef struct {
    PageStore *pages;
    Track *track; // of Points
} Ticks;

static inline int64_t vsync_tick_ts(Ticks ticks, size_t position)
{
    return TRACK_AT(ticks.pages, ticks.track, Point, position).ts;
}

static inline size_t vsync_count_until(Ticks ticks, int64_t ts)
{
    return TRACK_COUNT_UNTIL(ticks.pages, ticks.track, Point, ts);
}

// The commonest gap between the ticks around `ts`, or 0 if too few agree on one.
int64_t vsync_usual_gap_ns(Ticks ticks, int64_t ts);

// The same, unless the gaps right at `ts` agree on another: the refresh rate may change.
int64_t vsync_period_ns(Ticks ticks, int64_t ts);

#endif
