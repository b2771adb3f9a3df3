#include "blame/verdict.h"

#include <math.h>

// A slice or a culprit is named only if it accounts for one part in this many.
enum { LEAST_PART = 4 };

// For each call of the caller.
enum { MANY_CALLS = 4 };

// A governor wanders by less than this under a steady load, and the work must fit all the same.
#define LEAST_CLOCK_STRETCH 1.15

typedef struct {
    Name key;
    int64_t weight;
    uint64_t last_added;
    const Share *largest;
} CulpritSum;

static Cause largest_own_cause(const Excess *excess)
{
    Cause best = CAUSE_UNKNOWN;
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (cause != CAUSE_KNOCK_ON && excess->cause_ns[cause] > excess->cause_ns[best])
            best = cause;
    return best;
}

static int largest_phase(const Excess *excess, Cause cause)
{
    int best = 0;
    for (int phase = 1; phase < WINDOW_MAX_PHASES; phase++)
        if (excess->ns[phase][cause] > excess->ns[best][cause])
            best = phase;
    return best;
}

static void count_buffer_wait_as_knock_on(Excess *excess)
{
    for (int phase = 0; phase < WINDOW_MAX_PHASES; phase++) {
        excess->ns[phase][CAUSE_KNOCK_ON] += excess->ns[phase][CAUSE_STUFFING];
        excess->ns[phase][CAUSE_STUFFING] = 0;
    }
    excess->cause_ns[CAUSE_KNOCK_ON] += excess->cause_ns[CAUSE_STUFFING];
    excess->cause_ns[CAUSE_STUFFING] = 0;
}

static bool is_knock_on(Deadline deadline, const Excess *excess, bool has_peers)
{
    int64_t behind_ns = excess->cause_ns[CAUSE_KNOCK_ON];
    int64_t own_ns = excess->cause_ns[largest_own_cause(excess)];
    if (behind_ns == 0 || (has_peers && own_ns > 2 * behind_ns))
        return false;
    return deadline.is_known ? deadline.overrun_ns <= behind_ns : own_ns == 0;
}

// Many short calls from one slice that has nearly as much excess of its own are that slice's work.
static const Step *caller_or_self(const Step *step, const Breakdown *breakdown,
                                  const Baseline *baseline, Cause cause)
{
    const Step *caller = step->is_slice ? &breakdown->steps.items[step->parent] : step;
    bool is_callers_work =
        caller->is_slice && step->calls >= MANY_CALLS * caller->calls &&
        4 * excess_of_step(caller, baseline, cause) >= 3 * excess_of_step(step, baseline, cause);
    return is_callers_work ? caller : step;
}

// A slow or crowded CPU stretches all slices alike, and so may leave none that stands out. Where
// the cause is unknown, the time outside slices tells least, so any slice that stands out wins.
static void choose_step(Verdict *verdict, const Breakdown *breakdown, const Baseline *baseline,
                        int64_t excess_ns)
{
    Cause cause = cause_booked(verdict->cause);
    const Step *best = NULL;
    int64_t best_ns = 0;
    int64_t untold_ns = 0;
    for (size_t i = 0; i < breakdown->steps.count; i++) {
        const Step *step = &breakdown->steps.items[i];
        if (step->phase != verdict->phase || step->times.ns[cause] == 0)
            continue;
        int64_t ns = excess_of_step(step, baseline, cause);
        if (cause == CAUSE_UNKNOWN && !step->is_slice) {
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
    bool must_stand_out = cause == CAUSE_CONTENTION || best_ns < untold_ns;
    if (cause != verdict->cause || cause == CAUSE_KNOCK_ON ||
        (must_stand_out && best_ns * LEAST_PART < excess_ns))
        return;
    verdict->step = caller_or_self(best, breakdown, baseline, cause);
}

static void measure(Verdict *verdict, const Breakdown *breakdown, const Baseline *baseline)
{
    const Step *step = verdict->step;
    const CauseTimes *times = step ? &step->times : &breakdown->phases[verdict->phase];
    Cause cause = cause_booked(verdict->cause);
    bool is_slowdown = cause != verdict->cause;
    verdict->cause_ns = times->ns[cause];
    verdict->own_ns =
        is_slowdown ? times->ns[cause] : breakdown_total_ns(times) - times->ns[CAUSE_KNOCK_ON];
    int counted = is_slowdown ? (int)cause : BASELINE_ANY_CAUSE;
    verdict->usual_ns = step ? baseline_step_ns(baseline, step->path, counted)
                             : baseline_phase_ns(baseline, verdict->phase, counted);
}

static Suspect find_suspect(const Verdict *verdict, const Breakdown *breakdown)
{
    KEYED(CulpritSum) sums = {0};
    Suspect suspect = {0};
    for (size_t i = 0; i < breakdown->shares.count; i++) {
        const Share *share = &breakdown->shares.items[i];
        const Step *step = &breakdown->steps.items[share->key.step];
        if (share->key.cause != verdict->cause || !share->key.culprit ||
            (verdict->step ? step != verdict->step : step->phase != verdict->phase))
            continue;
        CulpritSum *sum =
            KEYED_AT(&sums, &(CulpritSum){.key = share->key.culprit, .largest = share});
        sum->weight += share->weight;
        sum->last_added = MAX(sum->last_added, share->last_added);
        sum->largest = share->largest.weight > sum->largest->largest.weight ? share : sum->largest;
        suspect.all_weights += share->weight;
    }
    // Of equal sums, the one that was complete first counts.
    const CulpritSum *best = sums.items;
    for (const CulpritSum *sum = sums.items; best && sum < ARRAY_END(&sums); sum++)
        if (sum->weight > best->weight ||
            (sum->weight == best->weight && sum->last_added < best->last_added))
            best = sum;
    if (best)
        suspect = (Suspect){*best->largest, best->weight, suspect.all_weights};
    KEYED_FREE(&sums);
    return suspect;
}

Verdict verdict_reach(const Breakdown *breakdown, const Baseline *baseline, Deadline deadline)
{
    static const Baseline no_peers;
    Verdict verdict = VERDICT_UNKNOWN;
    Excess excess = excess_measure(breakdown, baseline);
    verdict.has_peers = baseline->count > 0;
    // If the excess over the peers is under half the overrun, the peers are nearly late too: rank
    // by total time.
    verdict.is_ordinary =
        verdict.has_peers &&
        (deadline.is_met || 2 * excess.total_ns <= MAX(deadline.over_budget_ns, 0));
    const Baseline *compared = verdict.is_ordinary ? &no_peers : baseline;
    if (verdict.is_ordinary)
        excess = excess_measure(breakdown, compared);
    if (deadline.buffer_wait_is_knock_on)
        count_buffer_wait_as_knock_on(&excess);
    if (excess.total_ns == 0)
        return verdict;
    verdict.cause = is_knock_on(deadline, &excess, compared->count > 0)
                        ? CAUSE_KNOCK_ON
                        : largest_own_cause(&excess);
    verdict.phase = largest_phase(&excess, verdict.cause);
    verdict.explained_pct = 100 * (double)excess.cause_ns[verdict.cause] / (double)excess.total_ns;
    verdict.behind_ns = excess.cause_ns[CAUSE_KNOCK_ON];
    verdict.slowdown = excess.slowdowns[verdict.phase];
    if (verdict.cause == CAUSE_LOW_FREQ && verdict.slowdown.stretch < LEAST_CLOCK_STRETCH)
        verdict.cause = CAUSE_COMPUTE;
    choose_step(&verdict, breakdown, compared, excess.ns[verdict.phase][verdict.cause]);
    measure(&verdict, breakdown, baseline);
    verdict.suspect = find_suspect(&verdict, breakdown);
    if (verdict.cause == CAUSE_COMPUTE || verdict.suspect.weight * LEAST_PART >= verdict.cause_ns)
        verdict.culprit = verdict.suspect.share.key.culprit;
    return verdict;
}
