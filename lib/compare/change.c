#include "compare/change.h"

#include "base/cli.h"
#include "base/format.h"
#include "compare/ranksum.h"
#include "table/rounding.h"
#include "tsv/writer.h"

enum { LEAST_BUDGET_MS = 4 }; // that of 240 Hz

Criteria change_criteria(const char *alpha, const char *min_delta)
{
    Criteria criteria = {.alpha = alpha ? cli_number("--alpha", alpha, 1e-9, 1) : 0.05};
    if (min_delta) {
        Text typed = text_of(min_delta);
        char *number = text_copy(text_head(typed, typed.size - text_ends_with(typed, "%")));
        criteria.min_delta_pct = cli_number("--min-delta", number, 0, 1e6);
        free(number);
    }
    return criteria;
}

size_t change_runs_needed(const Criteria *criteria)
{
    size_t runs = 1;
    while (ranksum_least_p(runs, runs) > criteria->alpha)
        runs++;
    return runs;
}

// An overrun is near zero, so a share of it says nothing. It is held against the frame's budget:
// what a median frame took, less its overrun. Without those two, 60 Hz is assumed.
static double frame_budget_ms(RunSet *set, uint32_t key)
{
    uint32_t dur = intern_find(&set->layout->measures, TEXT("dur_p50_ms"));
    uint32_t overrun = intern_find(&set->layout->measures, TEXT("overrun_p50_ms"));
    double budget = NAN;
    if (dur != INTERN_ABSENT && overrun != INTERN_ABSENT) {
        budget = runset_median(&runset_values(set, key, dur)->sides[SIDE_NEW]);
        budget -= runset_median(&runset_values(set, key, overrun)->sides[SIDE_NEW]);
    }
    return budget >= LEAST_BUDGET_MS ? budget : 1000.0 / 60;
}

static ChangeVerdict judge(const Change *change, double size_pct, const Criteria *criteria,
                           bool more_is_better)
{
    if (change->runs[SIDE_OLD] == 0)
        return CHANGE_ADDED;
    if (change->runs[SIDE_NEW] == 0)
        return CHANGE_REMOVED;
    if (ranksum_least_p(change->runs[SIDE_OLD], change->runs[SIDE_NEW]) > criteria->alpha)
        return CHANGE_TOO_FEW;
    if (change->p_value > criteria->alpha || change->delta == 0 ||
        fabs(size_pct) < criteria->min_delta_pct)
        return CHANGE_SAME;
    return (change->delta > 0) == more_is_better ? CHANGE_BETTER : CHANGE_WORSE;
}

static Change measure_change(const RunValues *series, RankSum *test)
{
    Change change = {.p_value = NAN};
    for (int side = 0; side < SIDE_COUNT; side++) {
        change.runs[side] = series->sides[side].count;
        change.medians[side] = runset_median(&series->sides[side]);
    }
    double old = change.medians[SIDE_OLD];
    double new = change.medians[SIDE_NEW];
    change.delta = rounding_difference(new, old);
    change.delta_pct =
        old == 0 ? (new == 0 ? 0 : NAN) : rounding_value(100 * change.delta / fabs(old));
    change.size = fabs(isnan(old) ? new : isnan(new) ? old : change.delta);
    if (!isnan(change.delta))
        change.p_value = ranksum_p(test, &series->sides[SIDE_OLD], &series->sides[SIDE_NEW]);
    return change;
}

static int by_verdict_and_size(const void *left, const void *right)
{
    const Change *a = left;
    const Change *b = right;
    int order = COMPARE(MIN(a->verdict, CHANGE_SAME), MIN(b->verdict, CHANGE_SAME));
    if (order == 0)
        order = COMPARE(b->size, a->size);
    if (order == 0)
        order = COMPARE(a->key, b->key);
    return order ? order : COMPARE(a->measure, b->measure);
}

static void add_measure(Changes *changes, RunSet *set, uint32_t measure, const Criteria *criteria)
{
    Text name = intern_text(&set->layout->measures, measure);
    bool is_listed =
        criteria->more_is_better && intern_find(criteria->more_is_better, name) != INTERN_ABSENT;
    RankSum test = {0};
    size_t first = changes->count;
    double largest = 0;
    for (uint32_t key = 0; key < intern_count(&set->keys); key++) {
        Change change = measure_change(runset_values(set, key, measure), &test);
        if (change.runs[SIDE_OLD] + change.runs[SIDE_NEW] == 0)
            continue;
        change.key = key;
        change.measure = measure;
        bool is_overrun = text_starts_with(name, "overrun_") && !text_is(name, "overrun_ms");
        double size_pct =
            is_overrun ? 100 * change.delta / frame_budget_ms(set, key) : change.delta_pct;
        change.verdict = judge(&change, size_pct, criteria,
                               is_listed || summary_more_is_better(runset_name(set, key), name));
        largest =
            fmax(largest, fmax(fabs(change.medians[SIDE_OLD]), fabs(change.medians[SIDE_NEW])));
        ARRAY_PUSH(changes, change);
    }
    for (size_t i = first; i < changes->count && largest > 0; i++)
        changes->items[i].size /= largest;
    ranksum_free(&test);
}

Changes change_find_all(RunSet *set, const Criteria *criteria)
{
    Changes changes = {0};
    for (uint32_t measure = 0; measure < intern_count(&set->layout->measures); measure++)
        add_measure(&changes, set, measure, criteria);
    ARRAY_SORT(&changes, by_verdict_and_size);
    return changes;
}

// Four decimals, or enough for two digits.
static int decimals_of_p(double p)
{
    int decimals = 4;
    while (decimals < FORMAT_MAX_DECIMALS && p < pow(10, 1 - decimals))
        decimals++;
    return decimals;
}

const char *change_verdict_name(ChangeVerdict verdict)
{
    static const char *const verdicts[] = {"worse",   "better", "same",
                                           "too-few", "added",  "removed"};
    return verdicts[verdict];
}

void change_put_verdict(const Change *change, Text measure)
{
    tsv_put_cell(measure);
    tsv_put_double(change->medians[SIDE_OLD]);
    tsv_put_double(change->medians[SIDE_NEW]);
    tsv_put_fixed(change->delta_pct, 2);
    tsv_put_fixed(change->p_value, decimals_of_p(change->p_value));
    tsv_put_string(change_verdict_name(change->verdict));
}

void change_put(const Change *change, Text measure)
{
    change_put_verdict(change, measure);
    tsv_put_double(change->delta);
    tsv_put_uint(change->runs[SIDE_OLD]);
    tsv_put_uint(change->runs[SIDE_NEW]);
}
