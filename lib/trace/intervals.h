// The intervals of --every, for a summary that writes each one as time passes its end.
#ifndef TRACE_INTERVALS_H
#define TRACE_INTERVALS_H

#include "trace/source.h"

// How many intervals may lie between one row and the next.
enum { INTERVALS_MAX_LEAP = 100000 };

typedef struct {
    int64_t every_ns; // 0 for one interval
    int64_t end_ts;   // of the current one; INT64_MAX until the first has begun
} Intervals;

static inline Intervals intervals_make(int64_t every_ns)
{
    return (Intervals){MIN(every_ns, RANGE_MAX_NS), INT64_MAX};
}

// Begins with the interval that holds `ts`, unless one has begun.
static inline void intervals_begin(Intervals *intervals, const Source *source, int64_t ts)
{
    if (intervals->end_ts == INT64_MAX && intervals->every_ns)
        intervals->end_ts = range_interval_ts(ts, source_origin_ts(source), intervals->every_ns) +
                            intervals->every_ns;
}

static inline int64_t intervals_start_ts(const Intervals *intervals)
{
    return intervals->end_ts - intervals->every_ns;
}

// If the current interval is over at `ts`, gives it, and begins the next.
static inline bool intervals_pass(Intervals *intervals, int64_t ts, Range *ended)
{
    if (ts < intervals->end_ts || intervals->every_ns == 0)
        return false;
    if ((ts - intervals->end_ts) / intervals->every_ns >= INTERVALS_MAX_LEAP)
        fail("more than %d intervals lie between two rows; give --every a longer time",
             INTERVALS_MAX_LEAP);
    *ended = (Range){intervals_start_ts(intervals), intervals->end_ts};
    intervals->end_ts += intervals->every_ns;
    return true;
}

#endif
