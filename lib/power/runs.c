#include "power/runs.h"

// Dynamic power goes with frequency times voltage squared, and voltage rises with frequency,
// though more slowly. The square of the frequency stands for the two.
static double weight_per_ns(double khz)
{
    return khz / 1e6 * (khz / 1e6);
}

CpuRun *runs_cpu(CpuRuns *runs, size_t cpu)
{
    return ARRAY_AT(&runs->cpus, cpu);
}

static void settle(CpuRuns *runs, size_t number, int64_t ts)
{
    CpuRun *cpu = &runs->cpus.items[number];
    int64_t end_ns = MIN(ts, cpu->until_ns);
    cpu->settled_ns = MAX(cpu->settled_ns, MIN(end_ns, runs->suspended_until_ns));
    if (end_ns <= cpu->settled_ns || !cpu->has_run)
        return;
    // ftrace reports only changes, so until the first the middle of the range is the best guess.
    double rate = cpu->weight_per_ns > 0 ? cpu->weight_per_ns
                  : cpu->max_khz > 0     ? weight_per_ns(cpu->max_khz / 2)
                                         : 1;
    double weight = rate * (double)(end_ns - cpu->settled_ns);
    event_queue_add(runs->queue, (PowerEvent){.type = EVENT_RUN,
                                              .cpu = (uint16_t)number,
                                              .subject = cpu->owner,
                                              .start_ns = cpu->settled_ns,
                                              .end_ns = end_ns,
                                              .amount = weight});
    for (uint64_t rails = cpu->rails; rails; rails &= rails - 1)
        runs->rail_weights[__builtin_ctzll(rails)] += weight;
    cpu->settled_ns = end_ns;
}

void runs_cover(CpuRuns *runs, int64_t ts, int64_t end_ns)
{
    runs->untraced_ns += MAX(ts - runs->traced_until_ns, 0);
    runs->traced_until_ns = MAX(end_ns, runs->traced_until_ns);
}

void runs_start(CpuRuns *runs, size_t cpu, uint32_t owner, int64_t ts, int64_t end_ns)
{
    CpuRun *run = runs_cpu(runs, cpu);
    settle(runs, cpu, ts);
    run->has_run = true;
    run->owner = owner;
    run->settled_ns = ts;
    run->until_ns = end_ns;
}

void runs_set_frequency(CpuRuns *runs, size_t cpu, int64_t ts, double khz)
{
    CpuRun *run = runs_cpu(runs, cpu);
    settle(runs, cpu, ts);
    run->weight_per_ns = weight_per_ns(khz);
    runs->has_frequency = true;
}

void runs_cut(CpuRuns *runs, int64_t ts)
{
    for (size_t cpu = 0; cpu < runs->cpus.count; cpu++)
        settle(runs, cpu, ts);
}

void runs_suspend(CpuRuns *runs, int64_t ts, int64_t end_ns)
{
    runs_cut(runs, ts);
    runs->suspended_until_ns = MAX(runs->suspended_until_ns, end_ns);
}

RailLoad runs_load(CpuRuns *runs, size_t rail, int64_t ts)
{
    runs_cover(runs, ts, ts);
    return (RailLoad){runs->rail_weights[rail], runs->untraced_ns};
}
