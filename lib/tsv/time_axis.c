#include "tsv/time_axis.h"

#include "base/memory.h"

TimeAxis time_axis_make(const TsvReader *table, int64_t every_ns)
{
    return (TimeAxis){.ts = tsv_column(table, "ts"),
                      .dur = tsv_column(table, "dur"),
                      .now_ns = -TIME_AXIS_MAX_NS,
                      .every_ns = MIN(every_ns, TIME_AXIS_MAX_NS),
                      .edge_ns = INT64_MAX};
}

void time_axis_fail_range(const TsvReader *table, int column)
{
    tsv_fail(table, "'%.*s' in column %s is more than 70 years; give times in nanoseconds",
             TEXT_ARGS(tsv_cell(table, column)), tsv_column_name(table, column));
}

int64_t time_axis_cross_edge(TimeAxis *axis)
{
    int64_t edge_ns = axis->edge_ns;
    if ((axis->now_ns - edge_ns) / axis->every_ns >= TIME_AXIS_MAX_LEAP)
        fail("more than %d intervals lie between two rows; give --every a longer time",
             TIME_AXIS_MAX_LEAP);
    axis->edge_ns += axis->every_ns;
    return edge_ns;
}
