#include "jank/baseline.h"

#include "base/stats.h"

// A slice that fewer than one in this many healthy frames have is itself unusual.
enum { RAREST_USUAL = 8 };

void jank_healthy_add(JankHealthy *healthy, JankProfile *profile)
{
    ARRAY_PUSH(healthy, profile);
}

static void discard(JankProfile *profile)
{
    jank_profile_free(profile);
    free(profile);
}

void jank_healthy_drop_after(JankHealthy *healthy, int64_t ts)
{
    while (healthy->count > 0 && (*ARRAY_LAST(healthy))->window.end > ts)
        discard(healthy->items[--healthy->count]);
}

static size_t count_before(const JankHealthy *healthy, int64_t ts)
{
    size_t count = 0;
    while (count < healthy->count && healthy->items[count]->window.ts < ts)
        count++;
    return count;
}

void jank_healthy_trim(JankHealthy *healthy, int64_t ts)
{
    size_t before = count_before(healthy, ts);
    if (before <= JANK_BASELINE_SIZE)
        return;
    size_t dropped = before - JANK_BASELINE_SIZE;
    for (size_t i = 0; i < dropped; i++)
        discard(healthy->items[i]);
    healthy->count -= dropped;
    memmove(healthy->items, healthy->items + dropped, healthy->count * sizeof(JankProfile *));
}

void jank_healthy_free(JankHealthy *healthy)
{
    jank_healthy_drop_after(healthy, INT64_MIN);
    free(healthy->items);
}

JankBaseline jank_baseline_near(const JankHealthy *healthy, int64_t ts)
{
    size_t count = MIN(healthy->count, JANK_BASELINE_SIZE);
    size_t end = MAX(count_before(healthy, ts) + JANK_BASELINE_SIZE / 2, count);
    return (JankBaseline){count ? healthy->items + MIN(end, healthy->count) - count : NULL, count};
}

static double time_of(const JankTimes *times, int cause)
{
    return (double)(cause == JANK_ANY_CAUSE ? jank_times_total(times) : times->ns[cause]);
}

static int64_t median_ns(double *values, size_t count)
{
    return count ? llround(stats_median(values, count)) : 0;
}

int64_t jank_baseline_step_ns(JankBaseline baseline, uint32_t path, int cause)
{
    double values[JANK_BASELINE_SIZE];
    size_t count = 0;
    for (size_t i = 0; i < baseline.count; i++) {
        const JankStep *step = jank_profile_step(baseline.frames[i], path);
        if (step)
            values[count++] = time_of(&step->times, cause);
    }
    return count * RAREST_USUAL < baseline.count ? 0 : median_ns(values, count);
}

int64_t jank_baseline_phase_ns(JankBaseline baseline, JankPhase phase, int cause)
{
    double values[JANK_BASELINE_SIZE];
    for (size_t i = 0; i < baseline.count; i++)
        values[i] = time_of(&baseline.frames[i]->phases[phase], cause);
    return median_ns(values, baseline.count);
}

JankLoad jank_baseline_load(JankBaseline baseline, JankPhase phase)
{
    JankLoad sum = {0};
    for (size_t i = 0; i < baseline.count; i++)
        jank_load_add(&sum, &baseline.frames[i]->loads[phase]);
    return sum;
}
