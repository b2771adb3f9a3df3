// Where and how fast a thread ran, and whether that was slower than usual.
#ifndef JANK_LOAD_H
#define JANK_LOAD_H

#include "jank/cause.h"
#include "jank/history.h"

// It starts as {0}. Time on a CPU of no known cluster is left out.
typedef struct {
    struct {
        double ns;
        double clocked_ns, khz_ns; // the part of it with a known clock, and that times the clock
    } clusters[JANK_MAX_CLUSTERS];
    double rated_ns, work; // the part with a known capacity too, and that times the CPU's speed
    int64_t cap_khz;       // the lowest limit on the clock, or 0
} JankLoad;

void jank_load_add_run(JankLoad *load, const JankCpu *cpu, JankRange range);
void jank_load_add(JankLoad *sum, const JankLoad *load);

typedef struct {
    JankCause cause; // little-core, low-freq, or else compute
    double stretch;  // how many times as long the same work takes, or NAN if only timing can tell
    int cluster, usual_cluster;
    double khz, usual_khz;
    int64_t cap_khz; // 0 unless a limit kept the clock below the usual one
} JankSlowdown;

JankSlowdown jank_load_compare(const JankLoad *load, const JankLoad *usual);

#endif
