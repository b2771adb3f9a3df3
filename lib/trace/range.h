// A span of time, in nanoseconds on the trace's clock. It holds `ts` but not `end`.
#ifndef TRACE_RANGE_H
#define TRACE_RANGE_H

#include <stdint.h>

#include "base/macros.h"

#define NS_PER_MS INT64_C(1000000)

// Over 70 years. Sums and differences of such times cannot overflow.
#define RANGE_MAX_NS ((int64_t)1 << 61)

typedef struct {
    int64_t ts, end;
} Range;

// What holds no time yet, for range_widen.
#define RANGE_EMPTY ((Range){INT64_MAX, INT64_MIN})

static inline void range_widen(Range *range, int64_t ts)
{
    *range = (Range){MIN(range->ts, ts), MAX(range->end, ts)};
}

static inline int64_t range_ns(Range range)
{
    // One without an end, that starts before 0, would overflow.
    return range.end == INT64_MAX && range.ts < 0 ? INT64_MAX : range.end - range.ts;
}

// What the two share, which may end before it starts.
static inline Range range_clip(Range range, Range limits)
{
    return (Range){MAX(range.ts, limits.ts), MIN(range.end, limits.end)};
}

static inline int64_t range_overlap_ns(Range a, Range b)
{
    Range both = range_clip(a, b);
    return both.end > both.ts ? range_ns(both) : 0;
}

// The start of the interval of --every that holds `ts`, where one starts at `origin_ts`.
static inline int64_t range_interval_ts(int64_t ts, int64_t origin_ts, int64_t every_ns)
{
    __int128_t into = ((__int128_t)ts - origin_ts) % every_ns;
    __int128_t start = ts - (into < 0 ? into + every_ns : into);
    return (int64_t)MAX(start, INT64_MIN);
}

#endif
