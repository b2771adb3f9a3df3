#include "jank/verdict.h"

#include <math.h>

// A slice or a culprit is named only if it accounts for one part in this many.
enum { LEAST_PART = 4 };

// A governor wanders by less than this under a steady load, and the work must fit all the same.
#define LEAST_CLOCK_STRETCH 1.15

// Without App Deadline Missed, the first of these that the frame has decides.
static const struct {
    unsigned type;
    JankSide side;
    JankCause cause;
} BY_TYPE[] = {
    {JANK_TYPE_COMPOSITOR, JANK_SIDE_COMPOSITOR, JANK_CAUSE_COMPOSITOR},
    {JANK_TYPE_DISPLAY, JANK_SIDE_COMPOSITOR, JANK_CAUSE_DISPLAY},
    {JANK_TYPE_BUFFER_STUFFING, JANK_SIDE_APP, JANK_CAUSE_STUFFING},
    {JANK_TYPE_COMPOSITOR_STUFFING, JANK_SIDE_COMPOSITOR, JANK_CAUSE_STUFFING},
    {JANK_TYPE_PREDICTION, JANK_SIDE_COMPOSITOR, JANK_CAUSE_PREDICTION},
};

static size_t deciding_type(const JankFrame *frame)
{
    size_t at = 0;
    while (at < COUNT_OF(BY_TYPE) && !(frame->types & BY_TYPE[at].type))
        at++;
    return at;
}

// A dropped frame's row lasts until it is dropped, so its slices tell better when it was done.
static bool own_work_overran(const JankFrame *frame)
{
    int64_t done_ts = frame->render_thread ? frame->draw.end : frame->range.end;
    return frame->has_budget && done_ts > frame->range.end - frame->overrun_ns;
}

bool jank_verdict_needs_profile(const JankFrame *frame)
{
    if (frame->is_cut)
        return false;
    if (frame->is_estimate || frame->types & (JANK_TYPE_APP | JANK_TYPE_RESYNCED))
        return true;
    return deciding_type(frame) == COUNT_OF(BY_TYPE) && frame->types & JANK_TYPE_DROPPED &&
           own_work_overran(frame);
}

static void judge_by_type(JankVerdict *verdict, const JankCase *late)
{
    size_t at = deciding_type(&late->frame);
    if (late->frame.types & (JANK_TYPE_APP | JANK_TYPE_RESYNCED)) {
        verdict->side = JANK_SIDE_APP;
    } else if (at < COUNT_OF(BY_TYPE)) {
        verdict->side = BY_TYPE[at].side;
        verdict->cause = BY_TYPE[at].cause;
    } else if (late->frame.types & JANK_TYPE_DROPPED) {
        verdict->side = JANK_SIDE_APP;
        verdict->cause = late->follows_late ? JANK_CAUSE_KNOCK_ON : JANK_CAUSE_UNKNOWN;
    } else if (late->frame.has_budget) {
        verdict->side = late->frame.overrun_ns > 0 ? JANK_SIDE_APP : JANK_SIDE_COMPOSITOR;
    }
}

static JankCause largest_own_cause(const JankExcess *excess)
{
    JankCause best = JANK_CAUSE_UNKNOWN;
    for (JankCause cause = 0; cause < JANK_CAUSE_COUNT; cause++)
        if (cause != JANK_CAUSE_KNOCK_ON && excess->cause_ns[cause] > excess->cause_ns[best])
            best = cause;
    return best;
}

static JankPhase largest_phase(const JankExcess *excess, JankCause cause)
{
    JankPhase best = 0;
    for (JankPhase phase = 1; phase < JANK_PHASE_COUNT; phase++)
        if (excess->ns[phase][cause] > excess->ns[best][cause])
            best = phase;
    return best;
}

// With no room in the queue, a late frame holds up the next one through its buffer. Where the
// timeline calls that stuffing, or could not say, it stays so.
static void count_buffer_wait_as_knock_on(JankExcess *excess, const JankCase *late)
{
    if (!late->follows_late || late->frame.is_estimate ||
        late->frame.types & JANK_TYPE_BUFFER_STUFFING)
        return;
    for (JankPhase phase = 0; phase < JANK_PHASE_COUNT; phase++) {
        excess->ns[phase][JANK_CAUSE_KNOCK_ON] += excess->ns[phase][JANK_CAUSE_STUFFING];
        excess->ns[phase][JANK_CAUSE_STUFFING] = 0;
    }
    excess->cause_ns[JANK_CAUSE_KNOCK_ON] += excess->cause_ns[JANK_CAUSE_STUFFING];
    excess->cause_ns[JANK_CAUSE_STUFFING] = 0;
}

static bool is_knock_on(const JankFrame *frame, const JankExcess *excess, bool has_baseline)
{
    int64_t behind_ns = excess->cause_ns[JANK_CAUSE_KNOCK_ON];
    int64_t own_ns = excess->cause_ns[largest_own_cause(excess)];
    if (behind_ns == 0 || (has_baseline && own_ns > 2 * behind_ns))
        return false;
    return frame->has_budget ? frame->overrun_ns <= behind_ns : own_ns == 0;
}

// A slow or crowded CPU stretches all slices alike, and so may leave none that stands out. Where
// the cause is unknown, the time outside slices tells least, so any slice that stands out wins.
static void choose_step(JankVerdict *verdict, const JankProfile *profile, JankBaseline baseline,
                        int64_t excess_ns)
{
    JankCause cause = jank_cause_booked(verdict->cause);
    const JankStep *best = NULL;
    int64_t best_ns = 0;
    int64_t untold_ns = 0;
    for (size_t i = 0; i < profile->steps.count; i++) {
        const JankStep *step = &profile->steps.items[i];
        if (step->phase != verdict->phase || step->times.ns[cause] == 0)
            continue;
        int64_t ns = jank_excess_of_step(step, baseline, cause);
        if (cause == JANK_CAUSE_UNKNOWN && !step->is_slice) {
            untold_ns += ns;
            ns = 0;
        }
        if (!best || ns > best_ns) {
            best = step;
            best_ns = ns;
        }
    }
    if (!best)
        return;
    verdict->thread = best->thread;
    bool must_stand_out = cause == JANK_CAUSE_CONTENTION || best_ns < untold_ns;
    if (cause != verdict->cause || cause == JANK_CAUSE_KNOCK_ON ||
        (must_stand_out && best_ns * LEAST_PART < excess_ns))
        return;
    verdict->step = best;
    verdict->slice = jank_profile_name(profile, best->name);
}

static void measure(JankVerdict *verdict, const JankProfile *profile, JankBaseline baseline)
{
    const JankStep *step = verdict->step;
    const JankTimes *times = step ? &step->times : &profile->phases[verdict->phase];
    JankCause cause = jank_cause_booked(verdict->cause);
    bool is_slowdown = cause != verdict->cause;
    verdict->cause_ns = times->ns[cause];
    verdict->own_ns =
        is_slowdown ? times->ns[cause] : jank_times_total(times) - times->ns[JANK_CAUSE_KNOCK_ON];
    int counted = is_slowdown ? (int)cause : JANK_ANY_CAUSE;
    verdict->usual_ns = step ? jank_baseline_step_ns(baseline, step->path, counted)
                             : jank_baseline_phase_ns(baseline, verdict->phase, counted);
}

static JankSuspect find_suspect(const JankVerdict *verdict, const JankProfile *profile,
                                const Intern *names)
{
    Map number_of_culprit = {0};
    ARRAY(int64_t) sums = {0};
    JankShares largest = {0}; // of each culprit
    JankSuspect suspect = {TEXT(""), TEXT(""), TEXT(""), 0, 0};
    for (size_t i = 0; i < profile->shares.count; i++) {
        JankShare share = profile->shares.items[i];
        const JankStep *step = &profile->steps.items[share.step];
        if (share.cause != verdict->cause ||
            (verdict->step ? step != verdict->step : step->phase != verdict->phase))
            continue;
        uint32_t number = map_number(&number_of_culprit, share.culprit);
        int64_t sum = *ARRAY_AT(&sums, number) += share.weight;
        JankShare *best = ARRAY_AT(&largest, number);
        if (share.weight > best->weight)
            *best = share;
        suspect.all_weights += share.weight;
        if (sum > suspect.weight)
            suspect =
                (JankSuspect){intern_text(names, best->culprit), intern_text(names, best->process),
                              intern_text(names, best->task), sum, suspect.all_weights};
    }
    map_free(&number_of_culprit);
    free(sums.items);
    free(largest.items);
    return suspect;
}

// Where the difference is too small to be what made the frame late, the largest time counts.
static bool is_ordinary(const JankCase *late, const JankExcess *excess)
{
    JankRange window = late->profile.window;
    int64_t overrun_ns =
        late->frame.has_budget ? window.end - window.ts - late->frame.budget_ns : 0;
    return 2 * excess->total_ns <= MAX(overrun_ns, 0);
}

static void examine(JankVerdict *verdict, const JankCase *late, JankBaseline baseline,
                    const Intern *names)
{
    const JankProfile *profile = &late->profile;
    JankBaseline compared = baseline;
    JankExcess excess = jank_excess_measure(profile, baseline);
    verdict->is_ordinary = baseline.count > 0 && is_ordinary(late, &excess);
    if (verdict->is_ordinary) {
        compared = (JankBaseline){0};
        excess = jank_excess_measure(profile, compared);
    }
    count_buffer_wait_as_knock_on(&excess, late);
    verdict->side = JANK_SIDE_APP;
    verdict->is_examined = true;
    verdict->has_baseline = baseline.count > 0;
    if (excess.total_ns == 0)
        return;
    bool knocked = is_knock_on(&late->frame, &excess, compared.count > 0);
    verdict->cause = knocked ? JANK_CAUSE_KNOCK_ON : largest_own_cause(&excess);
    verdict->phase = largest_phase(&excess, verdict->cause);
    verdict->explained_pct =
        100 * (double)excess.cause_ns[verdict->cause] / (double)excess.total_ns;
    verdict->behind_ns = excess.cause_ns[JANK_CAUSE_KNOCK_ON];
    verdict->slowdown = excess.slowdowns[verdict->phase];
    if (verdict->cause == JANK_CAUSE_LOW_FREQ && verdict->slowdown.stretch < LEAST_CLOCK_STRETCH)
        verdict->cause = JANK_CAUSE_COMPUTE;
    choose_step(verdict, profile, compared, excess.ns[verdict->phase][verdict->cause]);
    measure(verdict, profile, baseline);
    verdict->suspect = find_suspect(verdict, profile, names);
    if (verdict->cause == JANK_CAUSE_COMPUTE ||
        verdict->suspect.weight * LEAST_PART >= verdict->cause_ns)
        verdict->culprit = verdict->suspect.name;
}

JankVerdict jank_verdict_reach(const JankCase *late, JankBaseline baseline, const Intern *names)
{
    const Text none = TEXT("");
    JankVerdict verdict = {
        .cause = JANK_CAUSE_UNKNOWN,
        .phase = JANK_PHASE_NONE,
        .thread = none,
        .slice = none,
        .culprit = none,
        .explained_pct = NAN,
    };
    if (jank_verdict_needs_profile(&late->frame))
        examine(&verdict, late, baseline, names);
    else
        judge_by_type(&verdict, late);
    bool is_consequence = verdict.cause == JANK_CAUSE_KNOCK_ON ||
                          (verdict.cause == JANK_CAUSE_STUFFING && late->follows_late);
    verdict.origin_id = is_consequence ? late->origin_id : late->frame.id;
    return verdict;
}
