#include "jank/excess.h"

#include "base/stats.h"

// No phone's smallest core is slower than its biggest by more than this.
#define GREATEST_CORE_STRETCH 6.0

int64_t jank_excess_of_step(const JankStep *step, JankBaseline baseline, JankCause cause)
{
    int64_t ns = step->times.ns[cause];
    return ns ? ns - jank_baseline_step_ns(baseline, step->path, (int)cause) : 0;
}

// A slow core stretches all slices alike, so the median ignores the one that had more to do.
static double measured_stretch(const JankProfile *profile, JankBaseline baseline, JankPhase phase)
{
    Samples ratios = {0};
    for (size_t i = 0; i < profile->steps.count; i++) {
        const JankStep *step = &profile->steps.items[i];
        int64_t ns = step->phase == phase ? step->times.ns[JANK_CAUSE_COMPUTE] : 0;
        int64_t usual_ns = ns ? jank_baseline_step_ns(baseline, step->path, JANK_CAUSE_COMPUTE) : 0;
        if (usual_ns > 0)
            ARRAY_PUSH(&ratios, (double)ns / (double)usual_ns);
    }
    double stretch = ratios.count ? stats_median(ratios.items, ratios.count) : 1;
    free(ratios.items);
    return MIN(stretch, GREATEST_CORE_STRETCH);
}

// Moves from compute what the usual work alone lost to a slower core or clock.
static void split_off_slowdown(JankExcess *excess, const JankProfile *profile,
                               JankBaseline baseline, JankPhase phase)
{
    JankLoad usual = jank_baseline_load(baseline, phase);
    JankSlowdown slowdown = jank_load_compare(&profile->loads[phase], &usual);
    if (isnan(slowdown.stretch))
        slowdown.stretch = measured_stretch(profile, baseline, phase);
    excess->slowdowns[phase] = slowdown;
    int64_t *ns = excess->ns[phase];
    double usual_ns = (double)jank_baseline_phase_ns(baseline, phase, JANK_CAUSE_COMPUTE);
    double lost_ns = MIN(usual_ns * (slowdown.stretch - 1), (double)ns[JANK_CAUSE_COMPUTE]);
    if (lost_ns > 0) {
        ns[JANK_CAUSE_COMPUTE] -= (int64_t)lost_ns;
        ns[slowdown.cause] += (int64_t)lost_ns;
    }
}

JankExcess jank_excess_measure(const JankProfile *profile, JankBaseline baseline)
{
    JankExcess excess = {0};
    for (size_t i = 0; i < profile->steps.count; i++) {
        const JankStep *step = &profile->steps.items[i];
        for (JankCause cause = 0; cause < JANK_BOOKED_CAUSES; cause++)
            excess.ns[step->phase][cause] += jank_excess_of_step(step, baseline, cause);
    }
    for (JankPhase phase = 0; phase < JANK_PHASE_COUNT; phase++) {
        // The steps' sum overstates work that moved to another path, and the phase's total
        // overstates a slice that many healthy frames have too, so the smaller one counts.
        for (JankCause cause = 0; cause < JANK_BOOKED_CAUSES; cause++) {
            int64_t *ns = &excess.ns[phase][cause];
            if (*ns > 0) {
                int64_t usual_ns = jank_baseline_phase_ns(baseline, phase, (int)cause);
                *ns = MIN(*ns, profile->phases[phase].ns[cause] - usual_ns);
            }
            *ns = MAX(*ns, 0);
        }
        split_off_slowdown(&excess, profile, baseline, phase);
        for (JankCause cause = 0; cause < JANK_CAUSE_COUNT; cause++) {
            excess.cause_ns[cause] += excess.ns[phase][cause];
            excess.total_ns += excess.ns[phase][cause];
        }
    }
    return excess;
}
