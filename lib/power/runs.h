// Follows what runs on each CPU and at what frequency, and queues it as weighted runs.
#ifndef POWER_RUNS_H
#define POWER_RUNS_H

#include "power/cpu_rails.h"
#include "power/event_queue.h"

typedef struct {
    uint32_t owner;
    int64_t settled_ns, until_ns; // of the current run
    double weight_per_ns;         // 0 while the frequency is unknown
    double max_khz;
    uint64_t rails; // a bit for each rail that feeds it
    bool has_run;
} CpuRun;

// It starts as {.queue}, with `traced_until_ns` and `suspended_until_ns` at the earliest time.
typedef struct {
    PowerQueue *queue;
    ARRAY(CpuRun) cpus;
    double rail_weights[MAX_CPU_RAILS];
    int64_t untraced_ns, traced_until_ns, suspended_until_ns;
    bool has_frequency;
} CpuRuns;

CpuRun *runs_cpu(CpuRuns *runs, size_t cpu);

// Notes that the scheduler was recorded for this time, which starts no earlier than the last.
void runs_cover(CpuRuns *runs, int64_t ts, int64_t end_ns);

void runs_start(CpuRuns *runs, size_t cpu, uint32_t owner, int64_t ts, int64_t end_ns);
void runs_set_frequency(CpuRuns *runs, size_t cpu, int64_t ts, double khz);

// Queues all that ran before `ts`.
void runs_cut(CpuRuns *runs, int64_t ts);

// A thread that is on a CPU when the phone suspends does not run until it resumes.
void runs_suspend(CpuRuns *runs, int64_t ts, int64_t end_ns);

// What has run on a rail's CPUs up to `ts`, after a cut there.
RailLoad runs_load(CpuRuns *runs, size_t rail, int64_t ts);

#endif
