// The times of a table's rows: in order, in range, and cut into the intervals of --every.
#ifndef POWER_TIMELINE_H
#define POWER_TIMELINE_H

#include "tsv/number.h"

// Over 70 years. Sums and differences of such times cannot overflow.
#define TIMELINE_MAX_NS ((int64_t)1 << 61)

// How many intervals may lie between one row and the next.
enum { TIMELINE_MAX_LEAP = 100000 };

typedef struct {
    int ts, dur; // columns
    int64_t now_ns;
    int64_t every_ns; // 0 for one interval
    int64_t edge_ns;  // where the current interval ends; INT64_MAX until the first has begun
} Timeline;

Timeline timeline_make(const TsvReader *table, int64_t every_ns);

_Noreturn void timeline_fail_range(const TsvReader *table, int column);

// A time or length from any column.
static inline int64_t timeline_cell_ns(TsvReader *table, int column)
{
    int64_t ns = tsv_int(table, column);
    if (ns < -TIMELINE_MAX_NS || ns > TIMELINE_MAX_NS)
        timeline_fail_range(table, column);
    return ns;
}

// Moves on to the row's ts, and returns it.
static inline int64_t timeline_read_ts(Timeline *timeline, TsvReader *table)
{
    if (timeline->ts == TSV_ABSENT)
        tsv_require(table, "ts", "pipe a trace through pftrace2tsv, without -c");
    tsv_check_order(table, &timeline->now_ns, timeline_cell_ns(table, timeline->ts));
    return timeline->now_ns;
}

// The row's dur, which is negative if it never closed.
static inline int64_t timeline_read_dur(const Timeline *timeline, TsvReader *table)
{
    return tsv_cell(table, timeline->dur).size ? timeline_cell_ns(table, timeline->dur) : -1;
}

// Begins the first interval now, unless it has begun.
static inline void timeline_begin(Timeline *timeline)
{
    if (timeline->edge_ns == INT64_MAX && timeline->every_ns)
        timeline->edge_ns = timeline->now_ns + timeline->every_ns;
}

static inline bool timeline_is_past_edge(const Timeline *timeline)
{
    return timeline->edge_ns <= timeline->now_ns;
}

// Returns the end of the current interval, and begins the next.
int64_t timeline_cross_edge(Timeline *timeline);

// Where the current interval began.
static inline int64_t timeline_interval_ns(const Timeline *timeline)
{
    return timeline->edge_ns - timeline->every_ns;
}

#endif
