#include "blame/baseline.h"

#include "base/stats.h"

// A slice that fewer than one in this many peers have is itself unusual.
enum { RAREST_USUAL = 8 };

static double time_of(const CauseTimes *times, int cause)
{
    return (double)(cause == BASELINE_ANY_CAUSE ? breakdown_total_ns(times) : times->ns[cause]);
}

static int64_t median_ns(double *values, size_t count)
{
    return count ? llround(stats_median(values, count)) : 0;
}

int64_t baseline_step_ns(const Baseline *baseline, uint32_t path, int cause)
{
    double values[BASELINE_MAX_PEERS];
    size_t count = 0;
    for (size_t i = 0; i < baseline->count; i++) {
        const Step *step = breakdown_step(baseline->peers[i], path);
        if (step)
            values[count++] = time_of(&step->times, cause);
    }
    return count * RAREST_USUAL < baseline->count ? 0 : median_ns(values, count);
}

int64_t baseline_phase_ns(const Baseline *baseline, int phase, int cause)
{
    double values[BASELINE_MAX_PEERS];
    for (size_t i = 0; i < baseline->count; i++)
        values[i] = time_of(&baseline->peers[i]->phases[phase], cause);
    return median_ns(values, baseline->count);
}

CpuLoad baseline_load(const Baseline *baseline, int phase)
{
    CpuLoad sum = {0};
    for (size_t i = 0; i < baseline->count; i++)
        if ((size_t)phase < baseline->peers[i]->loads.count)
            cpu_load_add(&sum, &baseline->peers[i]->loads.items[phase]);
    return sum;
}
