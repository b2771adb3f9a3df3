#include "compare/explanation.h"

#include "base/keyed.h"
#include "compare/ranksum.h"
#include "compare/welch.h"

enum { MAX_EXPLANATIONS = 10 };

typedef struct {
    double false_discovery_rate;
    double least_of_change, least_of_whole; // shares that an explanation must reach
} ExplanationLimits;

static const ExplanationLimits usual_limits = {0.05, 0.05, 0.005};

// A slower slice may hide in a wait for vsync, or compute may turn into a wait. That is worth a row
// though the measure is the same, but most such measures are those of unchanged builds.
static const ExplanationLimits limits_if_same = {0.005, 0.05, 0.02};

// A slice and a cause. Its culprits are added up, since their names vary from run to run.
typedef struct {
    struct {
        const char *subject, *cause;
    } key;
    Samples sides[SIDE_COUNT]; // a value for each run
    Explanation explanation;
    double lead; // how much of the difference is that of the explanation's phase and culprit
} PartChange;

typedef KEYED(PartChange) PartChanges;

// One phase and culprit of a candidate.
typedef struct {
    struct {
        size_t candidate;
        const char *phase, *culprit;
    } key;
    double mean_delta;
    const Part *largest[SIDE_COUNT];
} CulpritChange;

typedef KEYED(CulpritChange) CulpritSums;

static double least_size(const Breakdowns *breakdowns, const Change *change,
                         ExplanationLimits limits)
{
    double whole = 0;
    for (size_t i = 0; i < breakdowns->parts.count; i++)
        whole += breakdowns->parts.items[i].part->value;
    whole /= (double)(breakdowns->run_counts[SIDE_OLD] + breakdowns->run_counts[SIDE_NEW]);
    return fmax(limits.least_of_change * fabs(change->delta), limits.least_of_whole * whole);
}

static void add_part(PartChanges *candidates, CulpritSums *culprits, const Breakdowns *breakdowns,
                     RunPart row, const ComparedSlice *slice)
{
    const Part *part = row.part;
    PartChange first = {.key = {slice          ? slice->new_name
                                : *part->phase ? part->phase
                                               : part->culprit,
                                part->cause}};
    if (slice)
        first.explanation = (Explanation){.status = slice->status, .old_slice = slice->old_name};
    PartChange *candidate = KEYED_AT(candidates, &first);
    *ARRAY_AT(&candidate->sides[row.side], row.run) += part->value;
    CulpritChange empty = {
        .key = {(size_t)(candidate - candidates->items), part->phase, part->culprit}};
    CulpritChange *culprit = KEYED_AT(culprits, &empty);
    culprit->mean_delta += (row.side == SIDE_NEW ? part->value : -part->value) /
                           (double)breakdowns->run_counts[row.side];
    if (!culprit->largest[row.side] || part->value > culprit->largest[row.side]->value)
        culprit->largest[row.side] = part;
}

static void measure(PartChange *candidate, const Breakdowns *breakdowns)
{
    double *medians = candidate->explanation.medians;
    for (int side = 0; side < SIDE_COUNT; side++) {
        Samples *values = &candidate->sides[side];
        (void)ARRAY_AT(values, breakdowns->run_counts[side] - 1); // a run without it has 0
        medians[side] = stats_median(values->items, values->count);
    }
    candidate->lead = -INFINITY;
}

static void offer_culprit(PartChange *candidate, const CulpritChange *culprit)
{
    Explanation *explanation = &candidate->explanation;
    double delta = explanation->medians[SIDE_NEW] - explanation->medians[SIDE_OLD];
    double lead = delta < 0 ? -culprit->mean_delta : culprit->mean_delta;
    if (lead <= candidate->lead)
        return;
    candidate->lead = lead;
    explanation->part = *culprit->largest[culprit->largest[SIDE_NEW] ? SIDE_NEW : SIDE_OLD];
    explanation->part.value = delta;
    if (*explanation->part.slice)
        explanation->part.slice = candidate->key.subject;
}

static PartChanges find_candidates(const Breakdowns *breakdowns, double least)
{
    PartChanges candidates = {0};
    CulpritSums culprits = {0};
    ComparedSlices slices = renames_find(breakdowns, least);
    for (size_t i = 0; i < breakdowns->parts.count; i++) {
        RunPart row = breakdowns->parts.items[i];
        add_part(&candidates, &culprits, breakdowns, row,
                 *row.part->slice ? KEYED_AT(&slices, &(ComparedSlice){.key = row.part->slice})
                                  : NULL);
    }
    for (size_t i = 0; i < candidates.count; i++)
        measure(&candidates.items[i], breakdowns);
    for (size_t i = 0; i < culprits.count; i++)
        offer_culprit(&candidates.items[culprits.items[i].key.candidate], &culprits.items[i]);
    KEYED_FREE(&slices);
    KEYED_FREE(&culprits);
    return candidates;
}

// Of all runs together. It ignores which side a run is on, so choosing by it biases no test.
static double spread(const PartChange *candidate)
{
    const Samples *old = &candidate->sides[SIDE_OLD];
    const Samples *new = &candidate->sides[SIDE_NEW];
    return fmax(*ARRAY_LAST(old), *ARRAY_LAST(new)) - fmin(old->items[0], new->items[0]);
}

// Ranks withstand an outlier, but 6 runs a side give them no p-value below 0.002, which is too
// much among dozens of candidates. So either test may tell, at half the level.
static double test(const PartChange *candidate, RankSum *ranks)
{
    const Samples *old = &candidate->sides[SIDE_OLD];
    const Samples *new = &candidate->sides[SIDE_NEW];
    double p = ranksum_p(ranks, old, new);
    return fmin(1, old->count > 1 && new->count > 1 ? 2 * fmin(p, welch_p(old, new)) : p);
}

static int by_q_value(const void *left, const void *right)
{
    return COMPARE(((const Explanation *)left)->q_value, ((const Explanation *)right)->q_value);
}

// Benjamini and Hochberg's: each p-value becomes the least false-discovery rate that admits it.
static void adjust_p_values(Explanations *tested)
{
    ARRAY_SORT(tested, by_q_value);
    double least = 1;
    for (size_t rank = tested->count; rank > 0; rank--) {
        double *q_value = &tested->items[rank - 1].q_value;
        least = *q_value = fmin(least, *q_value * (double)tested->count / (double)rank);
    }
}

static int largest_first(const void *left, const void *right)
{
    const Part *a = &((const Explanation *)left)->part;
    const Part *b = &((const Explanation *)right)->part;
    int order = COMPARE(fabs(b->value), fabs(a->value));
    const char *names[][2] = {
        {a->slice, b->slice}, {a->cause, b->cause}, {a->culprit, b->culprit}, {a->phase, b->phase}};
    for (size_t i = 0; i < COUNT_OF(names) && order == 0; i++)
        order = strcmp(names[i][0], names[i][1]);
    return order;
}

// A new name is news even where the time is the same.
static bool is_large_rename(const Explanation *explanation, double least)
{
    return explanation->status == SLICE_RENAMED && explanation->medians[SIDE_NEW] >= least;
}

Explanations explanation_find_all(const Breakdowns *breakdowns, const Change *change)
{
    Explanations found = {0};
    if (breakdowns->run_counts[SIDE_OLD] == 0 || breakdowns->run_counts[SIDE_NEW] == 0)
        return found;
    bool is_tested = change->verdict != CHANGE_TOO_FEW;
    ExplanationLimits limits = change->verdict == CHANGE_SAME ? limits_if_same : usual_limits;
    double least = fmax(least_size(breakdowns, change, limits), 1e-9);
    PartChanges candidates = find_candidates(breakdowns, least);
    RankSum ranks = {0};
    for (size_t i = 0; i < candidates.count; i++) {
        PartChange *candidate = &candidates.items[i];
        if (spread(candidate) >= least || is_large_rename(&candidate->explanation, least)) {
            candidate->explanation.q_value = is_tested ? test(candidate, &ranks) : NAN;
            ARRAY_PUSH(&found, candidate->explanation);
        }
        free(candidate->sides[SIDE_OLD].items);
        free(candidate->sides[SIDE_NEW].items);
    }
    if (is_tested)
        adjust_p_values(&found);
    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++) {
        const Explanation *each = &found.items[i];
        if (is_large_rename(each, least) ||
            (fabs(each->part.value) >= least && !(each->q_value > limits.false_discovery_rate)))
            found.items[kept++] = *each;
    }
    found.count = kept;
    ARRAY_SORT(&found, largest_first);
    found.count = MIN(kept, MAX_EXPLANATIONS);
    ranksum_free(&ranks);
    KEYED_FREE(&candidates);
    return found;
}
