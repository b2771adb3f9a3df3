// Where and how fast a thread ran, and whether that was slower than usual.
#ifndef BLAME_CPU_LOAD_H
#define BLAME_CPU_LOAD_H

#include "blame/cause.h"
#include "timeline/timeline.h"

// Any further cluster counts as the last of these.
enum { CPU_LOAD_MAX_CLUSTERS = 12 };

// It starts as {0}. Time on a CPU of no known cluster is left out.
typedef struct {
    struct {
        double ns;
        double clocked_ns, khz_ns; // the part of it with a known clock, and that times the clock
    } clusters[CPU_LOAD_MAX_CLUSTERS];
    double rated_ns, work; // the part with a known capacity too, and that times the CPU's speed
    int64_t cap_khz;       // the lowest limit on the clock, or 0
} CpuLoad;

void cpu_load_add_run(CpuLoad *load, Timeline *timeline, int32_t cpu_number, Range range);
void cpu_load_add(CpuLoad *sum, const CpuLoad *load);

typedef struct {
    Cause cause;    // little-core, low-freq, or else compute
    double stretch; // how many times as long the same work takes, or NAN if only timing can tell
    int cluster, usual_cluster;
    double khz, usual_khz;
    int64_t cap_khz; // 0 unless a limit kept the clock below the usual one
} Slowdown;

Slowdown cpu_load_compare(const CpuLoad *load, const CpuLoad *usual);

#endif
