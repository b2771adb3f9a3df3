#include "nightly/findings.h"

#include "nightly/app.h"
#include "nightly/headlines.h"
#include "nightly/noise.h"
#include "nightly/summaries.h"
#include "tsv/writer.h"

// `measure` is the only one to take, or NULL for those that are compared.
static bool is_wanted(const NightlyJob *job, const Figure *figure, const char *measure)
{
    if (measure)
        return figure->measure == measure;
    const Summary *summary = summary_named(text_of(figure->table));
    return text_lists(summary->measures, text_of(figure->measure)) ||
           (summary->headlines && text_lists(summary->headlines, text_of(figure->measure))) ||
           text_lists(SUMMARIES_PROFILE_MEASURES, text_of(figure->measure)) ||
           headlines_name(job, figure);
}

typedef struct {
    Side side;
    const Figure *figure;
} SidedFigure;

typedef ARRAY(SidedFigure) SidedFigures;

static void gather(SidedFigures *figures, const NightlyJob *job, ScenarioTable *both, Side side,
                   const char *measure)
{
    Runs runs = job_side(job, side, both->scenario);
    for (const Run *run = runs.first; run < runs.end; run++) {
        both->set.run_counts[side] += strings_contain(&run->tables, both->table);
        for (size_t i = 0; i < run->figures.count; i++) {
            const Figure *figure = &run->figures.items[i];
            if (figure->table == both->table && is_wanted(job, figure, measure))
                ARRAY_PUSH(figures, (SidedFigure){side, figure});
        }
    }
}

void findings_fill(ScenarioTable *both, const NightlyJob *job, const char *measure)
{
    const Summary *summary = summary_named(text_of(both->table));
    both->layout.is_additive = summary->is_additive;
    both->layout.counts_events = summary->counts_events;
    both->set.layout = &both->layout;
    SidedFigures figures = {0};
    gather(&figures, job, both, SIDE_NEW, measure);
    if (!measure)
        gather(&figures, job, both, SIDE_OLD, NULL);
    Intern *measures = &both->layout.measures;
    for (size_t i = 0; i < figures.count; i++) // a run set needs them all before its first value
        intern_add(measures, text_of(figures.items[i].figure->measure));
    for (size_t i = 0; i < figures.count; i++) {
        const Figure *figure = figures.items[i].figure;
        RunValues *series =
            runset_values(&both->set, intern_add(&both->set.keys, text_of(figure->name)),
                          intern_find(measures, text_of(figure->measure)));
        ARRAY_PUSH(&series->sides[figures.items[i].side], figure->value);
    }
    runset_finish(&both->set);
    free(figures.items);
}

void findings_free_table(ScenarioTable *both)
{
    runset_free(&both->set);
    layout_free(&both->layout);
}

// A scenario without a hang still has the headline, at 0, if the baseline looked for hangs.
static void add_zero_headline(ScenarioTable *both, const NightlyJob *job, const char *app)
{
    const size_t *run_counts = both->set.run_counts;
    if (run_counts[job->baseline ? SIDE_OLD : SIDE_NEW] == 0)
        return;
    for (uint32_t key = 0; key < intern_count(&both->set.keys); key++)
        if (summaries_name_matches(text_of(app), intern_text(&both->set.keys, key).data))
            return;
    if (intern_count(&both->layout.measures) == 0)
        intern_add(&both->layout.measures, text_of(summary_named(text_of(both->table))->headlines));
    runset_values(&both->set, intern_add(&both->set.keys, text_of(app)),
                  (uint32_t)intern_count(&both->layout.measures) - 1);
    runset_finish(&both->set);
}

static void compare_table(Findings *findings, NightlyJob *job, ScenarioTable *both, AppGuess apps)
{
    findings_fill(both, job, NULL);
    if (both->layout.counts_events && summary_named(text_of(both->table))->headlines)
        add_zero_headline(both, job, apps.app);
    Changes changes = change_find_all(&both->set, &job->options.criteria);
    for (const Change *change = changes.items; change < ARRAY_END(&changes); change++) {
        Figure figure = {both->table, job_keep(job, intern_text(&both->set.keys, change->key)),
                         job_keep(job, intern_text(&both->layout.measures, change->measure)), NAN};
        Finding finding = {both->scenario, figure, *change, false};
        bool is_usual = headlines_include(job, &figure, apps.app) ||
                        (apps.busiest && headlines_include(job, &figure, apps.busiest));
        finding.is_headline = is_usual && (!noise_rules_out(job, both, &finding, apps) ||
                                           headlines_name(job, &figure));
        if (noise_covers_change(&finding))
            finding.change.verdict = CHANGE_SAME;
        ARRAY_PUSH(findings, finding);
    }
    free(changes.items);
    findings_free_table(both);
}

Findings findings_compare(NightlyJob *job)
{
    Findings findings = {0};
    Strings scenarios = job_scenarios(job);
    for (size_t i = 0; i < scenarios.count; i++) {
        AppGuess apps = {headlines_app(job, scenarios.items[i]),
                         job->options.process ? NULL : app_guess(job, scenarios.items[i]).busiest};
        FOR_SUMMARIES (summary) {
            ScenarioTable both = {scenarios.items[i],
                                  .table = job_keep(job, text_of(summary->name))};
            if (summary->title)
                compare_table(&findings, job, &both, apps);
        }
    }
    free(scenarios.items);
    return findings;
}

void findings_put_name(const Finding *finding)
{
    tsv_put_string(finding->scenario);
    tsv_put_string(finding->figure.table);
    tsv_put_cell(text_of(finding->figure.name));
}

void findings_write_comparison(NightlyJob *job)
{
    Findings findings = findings_compare(job);
    tsv_write_header("scenario table name " CHANGE_COLUMNS " headline");
    for (const Finding *each = findings.items; each < ARRAY_END(&findings); each++) {
        findings_put_name(each);
        change_put(&each->change, text_of(each->figure.measure));
        tsv_put_int(each->is_headline);
        tsv_end_row();
    }
    free(findings.items);
}
