// cpusum: time on the CPUs and waiting for one, by process, thread or cluster.
#ifndef TIMELINE_CPUSUM_H
#define TIMELINE_CPUSUM_H

#include "timeline/load.h"

#define CPUSUM_MEASURES " cpu_ms runnable_ms share_pct threads wakeups"
#define CPUSUM_COLUMNS "process pid" CPUSUM_MEASURES

typedef enum { CPUSUM_BY_PROCESS, CPUSUM_BY_THREAD, CPUSUM_BY_CLUSTER } CpusumGrouping;

#define CPUSUM_REQUEST                                                                             \
    ((TimelineRequest){                                                                            \
        .kinds = ONLY(STATE) | ONLY(CPU), .columns = "dur tid state", .skips_turns = true})

// `process` is a PROCESS, or NULL.
void cpusum_write(Timeline *timeline, const char *process, CpusumGrouping grouping);

#endif
