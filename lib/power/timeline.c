#include "power/timeline.h"

#include "base/memory.h"

Timeline timeline_make(const TsvReader *table, int64_t every_ns)
{
    return (Timeline){.ts = tsv_column(table, "ts"),
                      .dur = tsv_column(table, "dur"),
                      .now_ns = -TIMELINE_MAX_NS,
                      .every_ns = MIN(every_ns, TIMELINE_MAX_NS),
                      .edge_ns = INT64_MAX};
}

void timeline_fail_range(const TsvReader *table, int column)
{
    tsv_fail(table, "'%.*s' in column %s is more than 70 years; give times in nanoseconds",
             TEXT_ARGS(tsv_cell(table, column)), tsv_column_name(table, column));
}

int64_t timeline_cross_edge(Timeline *timeline)
{
    int64_t edge_ns = timeline->edge_ns;
    if ((timeline->now_ns - edge_ns) / timeline->every_ns >= TIMELINE_MAX_LEAP)
        fail("more than %d intervals lie between two rows; give --every a longer time",
             TIMELINE_MAX_LEAP);
    timeline->edge_ns += timeline->every_ns;
    return edge_ns;
}
