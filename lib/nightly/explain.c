#include "nightly/explain.h"

#include "nightly/findings.h"
#include "nightly/parts.h"
#include "tsv/writer.h"

#define EXPLANATION_COLUMNS                                                                        \
    "slice cause culprit explained explained_pct phase slice_change old_slice part_old part_new "  \
    "q_value run slice_ts"

// What names the code comes before what names a rail.
size_t explain_rank(const char *verdict, const char *table)
{
    static const char tables[] = "slices start frames hangs heap heavy memory total";
    return text_find(TEXT("worse removed better too-few added same"), verdict) * sizeof tables +
           MIN(text_find(text_of(tables), table), sizeof tables - 1);
}

static size_t rank_of(const Finding *finding)
{
    return explain_rank(change_verdict_name(finding->change.verdict), finding->figure.table);
}

static int worst_first(const void *left, const void *right)
{
    const Finding *a = left;
    const Finding *b = right;
    int order = COMPARE(rank_of(a), rank_of(b));
    if (order == 0)
        order = strcmp(a->scenario, b->scenario);
    if (order == 0)
        order = COMPARE(a->change.key, b->change.key);
    return order ? order : COMPARE(a->change.measure, b->change.measure);
}

static void put_finding(const Finding *finding)
{
    findings_put_name(finding);
    change_put_verdict(&finding->change, text_of(finding->figure.measure));
}

// Time outside every slice goes by its phase.
static const char *slice_of(NightlyJob *job, const Part *part)
{
    if (*part->slice || !*part->phase)
        return part->slice;
    return *part->phase == '(' ? part->phase : job_format(job, "(%s)", part->phase);
}

static void put_explanation(NightlyJob *job, const Explanation *explanation, const Change *change)
{
    static const char *const statuses[] = {"", "added", "removed", "renamed"};
    const Part *part = &explanation->part;
    tsv_put_cell(text_of(slice_of(job, part)));
    tsv_put_cell(text_of(part->cause));
    tsv_put_cell(text_of(part->culprit));
    tsv_put_fixed(part->value, 3);
    tsv_put_fixed(change->verdict == CHANGE_SAME ? NAN : 100 * part->value / change->delta, 1);
    tsv_put_cell(text_of(part->phase));
    tsv_put_string(statuses[explanation->status]);
    tsv_put_cell(text_of(explanation->old_slice ? explanation->old_slice : ""));
    tsv_put_fixed(explanation->medians[SIDE_OLD], 3);
    tsv_put_fixed(explanation->medians[SIDE_NEW], 3);
    tsv_put_fixed(explanation->q_value, 4);
    tsv_put_string(*part->ts ? part->run : "");
    tsv_put_cell(text_of(part->ts));
}

static void write_finding(NightlyJob *job, const Finding *finding)
{
    Breakdowns breakdowns = parts_of_figure(job, finding->scenario, &finding->figure);
    Explanations explanations = explanation_find_all(&breakdowns, &finding->change);
    for (size_t i = 0; i < explanations.count; i++) {
        put_finding(finding);
        put_explanation(job, &explanations.items[i], &finding->change);
        tsv_end_row();
    }
    if (explanations.count == 0 && job->options.is_tracecmp) {
        put_finding(finding);
        for (Text column, rest = TEXT(EXPLANATION_COLUMNS); text_split(&rest, ' ', &column);)
            tsv_put_empty();
        tsv_end_row();
    }
    free(explanations.items);
    free(breakdowns.parts.items);
}

void explain_write(NightlyJob *job)
{
    Findings findings = findings_compare(job);
    ARRAY_SORT(&findings, worst_first);
    tsv_write_header("scenario table name " CHANGE_VERDICT_COLUMNS " " EXPLANATION_COLUMNS);
    for (size_t i = 0; i < findings.count; i++)
        if (findings.items[i].is_headline)
            write_finding(job, &findings.items[i]);
    free(findings.items);
}
