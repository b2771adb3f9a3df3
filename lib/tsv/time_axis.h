// The times of a table's rows: in order, in range, and cut into the intervals of --every.
#ifndef TSV_TIME_AXIS_H
#define TSV_TIME_AXIS_H

#include "tsv/number.h"
#include "tsv/trace_columns.h"

// Over 70 years. Sums and differences of such times cannot overflow.
#define TIME_AXIS_MAX_NS ((int64_t)1 << 61)

// How many intervals may lie between one row and the next.
enum { TIME_AXIS_MAX_LEAP = 100000 };

typedef struct {
    int ts, dur; // columns
    int64_t now_ns;
    int64_t every_ns; // 0 for one interval
    int64_t edge_ns;  // where the current interval ends; INT64_MAX until the first has begun
} TimeAxis;

TimeAxis time_axis_make(const TsvReader *table, int64_t every_ns);

_Noreturn void time_axis_fail_range(const TsvReader *table, int column);

// A time or length from any column.
static inline int64_t time_axis_cell_ns(TsvReader *table, int column)
{
    int64_t ns = tsv_int(table, column);
    if (ns < -TIME_AXIS_MAX_NS || ns > TIME_AXIS_MAX_NS)
        time_axis_fail_range(table, column);
    return ns;
}

// Moves on to the row's ts, and returns it.
static inline int64_t time_axis_read_ts(TimeAxis *axis, TsvReader *table)
{
    if (axis->ts == TSV_ABSENT)
        TRACE_COLUMNS_REQUIRE(table, "ts");
    tsv_check_order(table, &axis->now_ns, time_axis_cell_ns(table, axis->ts));
    return axis->now_ns;
}

// The row's dur, which is negative if it never closed.
static inline int64_t time_axis_read_dur(const TimeAxis *axis, TsvReader *table)
{
    if (axis->dur == TSV_ABSENT)
        TRACE_COLUMNS_REQUIRE(table, "dur");
    return tsv_cell(table, axis->dur).size ? time_axis_cell_ns(table, axis->dur) : -1;
}

// Begins the first interval now, unless it has begun.
static inline void time_axis_begin(TimeAxis *axis)
{
    if (axis->edge_ns == INT64_MAX && axis->every_ns)
        axis->edge_ns = axis->now_ns + axis->every_ns;
}

static inline bool time_axis_is_past_edge(const TimeAxis *axis)
{
    return axis->edge_ns <= axis->now_ns;
}

// Returns the end of the current interval, and begins the next.
int64_t time_axis_cross_edge(TimeAxis *axis);

// Where the current interval began.
static inline int64_t time_axis_interval_ns(const TimeAxis *axis)
{
    return axis->edge_ns - axis->every_ns;
}

#endif
