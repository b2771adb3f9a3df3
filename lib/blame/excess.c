#include "blame/excess.h"

// At the same clock, no phone's smallest core is slower than its biggest by more than this.
#define GREATEST_CORE_STRETCH 3.5

typedef struct {
    double ratio, usual_ns;
} StepStretch;

int64_t excess_of_step(const Step *step, const Baseline *baseline, Cause cause)
{
    int64_t ns = step->times.ns[cause];
    return ns ? ns - baseline_step_ns(baseline, step->path, (int)cause) : 0;
}

static int by_ratio(const void *left, const void *right)
{
    return COMPARE(((const StepStretch *)left)->ratio, ((const StepStretch *)right)->ratio);
}

// How much longer the same work took here than on the peers' cores. A slow core stretches all
// slices alike, so a median ignores one that had more to do. It is a median by time: many slices
// last microseconds, and may have run before the thread moved.
static double measured_stretch(const Breakdown *breakdown, const Baseline *baseline, int phase)
{
    ARRAY(StepStretch) stretches = {0};
    double half_ns = 0;
    for (size_t i = 0; i < breakdown->steps.count; i++) {
        const Step *step = &breakdown->steps.items[i];
        int64_t ns = step->phase == phase ? step->times.ns[CAUSE_COMPUTE] : 0;
        double usual_ns = ns ? (double)baseline_step_ns(baseline, step->path, CAUSE_COMPUTE) : 0;
        if (usual_ns > 0)
            ARRAY_PUSH(&stretches, (StepStretch){(double)ns / usual_ns, usual_ns});
        half_ns += usual_ns / 2;
    }
    ARRAY_SORT(&stretches, by_ratio);
    double stretch = 1;
    for (size_t i = 0; i < stretches.count && half_ns > 0; i++) {
        stretch = stretches.items[i].ratio;
        half_ns -= stretches.items[i].usual_ns;
    }
    free(stretches.items);
    return stretch;
}

// Moves from compute what the usual work alone lost to a slower core or clock.
static void split_off_slowdown(Excess *excess, const Breakdown *breakdown, const Baseline *baseline,
                               int phase)
{
    CpuLoad usual = baseline_load(baseline, phase);
    CpuLoad load = breakdown_load(breakdown, phase);
    Slowdown slowdown = cpu_load_compare(&load, &usual);
    if (isnan(slowdown.stretch))
        slowdown.stretch = fmin(measured_stretch(breakdown, baseline, phase),
                                GREATEST_CORE_STRETCH * fmax(slowdown.usual_khz / slowdown.khz, 1));
    excess->slowdowns[phase] = slowdown;
    int64_t *ns = excess->ns[phase];
    double usual_ns = (double)baseline_phase_ns(baseline, phase, CAUSE_COMPUTE);
    double lost_ns = MIN(usual_ns * (slowdown.stretch - 1), (double)ns[CAUSE_COMPUTE]);
    if (lost_ns > 0) {
        ns[CAUSE_COMPUTE] -= (int64_t)lost_ns;
        ns[slowdown.cause] += (int64_t)lost_ns;
    }
}

Excess excess_measure(const Breakdown *breakdown, const Baseline *baseline)
{
    Excess excess = {0};
    for (size_t i = 0; i < breakdown->steps.count; i++) {
        const Step *step = &breakdown->steps.items[i];
        for (Cause cause = 0; cause < CAUSE_BOOKED_COUNT; cause++)
            excess.ns[step->phase][cause] += excess_of_step(step, baseline, cause);
    }
    for (int phase = 0; phase < WINDOW_MAX_PHASES; phase++) {
        if (breakdown_total_ns(&breakdown->phases[phase]) == 0)
            continue;
        // The steps' sum overstates work that moved to another path, and the phase's total
        // overstates a slice that many peers have too, so the smaller one counts.
        for (Cause cause = 0; cause < CAUSE_BOOKED_COUNT; cause++) {
            int64_t *ns = &excess.ns[phase][cause];
            if (*ns > 0) {
                int64_t usual_ns = baseline_phase_ns(baseline, phase, (int)cause);
                *ns = MIN(*ns, breakdown->phases[phase].ns[cause] - usual_ns);
            }
            *ns = MAX(*ns, 0);
        }
        split_off_slowdown(&excess, breakdown, baseline, phase);
        for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
            excess.cause_ns[cause] += excess.ns[phase][cause];
            excess.total_ns += excess.ns[phase][cause];
        }
    }
    return excess;
}
