#include "nightly/findings.h"

#include "compare/budget.h"
#include "nightly/headlines.h"
#include "nightly/summaries.h"
#include "tsv/writer.h"

// One table of one scenario, with the values of every run on either side.
typedef struct {
    const char *scenario, *table;
    TableLayout layout;
    RunSet set;
} ScenarioTable;

// `measure` is the only one to take, or NULL for those that are compared.
static bool is_wanted(const NightlyJob *job, const Figure *figure, const char *measure)
{
    if (measure)
        return figure->measure == measure;
    return text_lists(summary_named(text_of(figure->table))->measures, text_of(figure->measure)) ||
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
    Runs build = job_build(job, side == SIDE_OLD ? job->baseline : job->newest);
    Runs runs = job_scenario(build, both->scenario);
    for (const Run *run = runs.first; run < runs.end; run++) {
        both->set.run_counts[side] += strings_contain(&run->tables, both->table);
        for (size_t i = 0; i < run->figures.count; i++) {
            const Figure *figure = &run->figures.items[i];
            if (figure->table == both->table && is_wanted(job, figure, measure))
                ARRAY_PUSH(figures, (SidedFigure){side, figure});
        }
    }
}

static void fill(ScenarioTable *both, const NightlyJob *job, const char *measure)
{
    both->layout.is_additive = summary_named(text_of(both->table))->is_additive;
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

static void free_table(ScenarioTable *both)
{
    runset_free(&both->set);
    layout_free(&both->layout);
}

static void write_changes(NightlyJob *job, const char *scenario, const char *table, const char *app)
{
    ScenarioTable both = {.scenario = scenario, .table = table};
    fill(&both, job, NULL);
    Changes changes = change_find_all(&both.set, &job->options.criteria);
    for (size_t i = 0; i < changes.count; i++) {
        const Change *change = &changes.items[i];
        Figure figure = {.table = table,
                         .name = intern_text(&both.set.keys, change->key).data,
                         .measure = intern_text(&both.layout.measures, change->measure).data};
        tsv_put_string(scenario);
        tsv_put_string(table);
        tsv_put_cell(text_of(figure.name));
        change_put(change, &both.layout);
        tsv_put_int(headlines_include(job, &figure, app));
        tsv_end_row();
    }
    free(changes.items);
    free_table(&both);
}

void findings_write_comparison(NightlyJob *job)
{
    tsv_write_header("scenario table name " CHANGE_COLUMNS " headline");
    Strings scenarios = job_scenarios(job);
    for (size_t i = 0; i < scenarios.count; i++) {
        const char *app = headlines_app(job, scenarios.items[i]);
        FOR_SUMMARIES (summary)
            if (summary->title)
                write_changes(job, scenarios.items[i], job_keep(job, text_of(summary->name)), app);
    }
    free(scenarios.items);
}

static void write_verdict(const Budget *budget, Text scenario, Text table, Text name, double value)
{
    tsv_put_text(scenario);
    tsv_put_text(table);
    budget_put(budget, name, value);
    tsv_end_row();
}

// Returns how many rows the budget names.
static size_t check_table(NightlyJob *job, const Budget *budget, const char *scenario, Text table)
{
    ScenarioTable both = {.scenario = scenario, .table = job_keep(job, table)};
    fill(&both, job, job_keep(job, budget->measure));
    size_t count = 0;
    for (uint32_t key = 0; key < intern_count(&both.set.keys); key++) {
        Text name = intern_text(&both.set.keys, key);
        if (!summaries_name_matches(budget->name, name.data))
            continue;
        write_verdict(budget, text_of(scenario), table, name,
                      runset_median(&runset_values(&both.set, key, 0)->sides[SIDE_NEW]));
        count++;
    }
    free_table(&both);
    return count;
}

static bool is_for_table(const Budget *budget, const Summary *summary)
{
    return summary->title && (budget->table.size == 0 || text_is(budget->table, summary->name));
}

static void check_budget(NightlyJob *job, const Budget *budget, const Strings *scenarios)
{
    size_t total = 0;
    for (size_t i = 0; i < scenarios->count; i++) {
        if (!choice_matches(budget->scenario, text_of(scenarios->items[i])))
            continue;
        FOR_SUMMARIES (summary)
            if (is_for_table(budget, summary))
                total += check_table(job, budget, scenarios->items[i], text_of(summary->name));
    }
    if (total == 0)
        write_verdict(budget, budget->scenario, budget->table, budget->name, NAN);
}

// A measure that is real but was not recorded is missing, and not mistyped.
static void require_measure(const NightlyJob *job, const Budgets *budgets, const Budget *budget)
{
    Intern measures = {0};
    FOR_SUMMARIES (summary) {
        if (!is_for_table(budget, summary))
            continue;
        Text measure;
        for (Text list = text_of(summary->measures); text_split(&list, ' ', &measure);)
            intern_add(&measures, measure);
    }
    Runs runs = job_build(job, job->newest);
    for (const Run *run = runs.first; run < runs.end; run++)
        for (size_t i = 0; i < run->figures.count; i++)
            if (budget->table.size == 0 || text_is(budget->table, run->figures.items[i].table))
                intern_add(&measures, text_of(run->figures.items[i].measure));
    if (intern_find(&measures, budget->measure) == INTERN_ABSENT)
        budget_fail_measure(budgets, budget, &measures);
    intern_free(&measures);
}

void findings_write_check(NightlyJob *job)
{
    Budgets budgets = job->options.budgets ? budgets_read(job->options.budgets) : (Budgets){0};
    for (size_t i = 0; i < budgets.list.count; i++) {
        const Budget *budget = &budgets.list.items[i];
        if (budget->table.size > 0 && !summary_named(budget->table)->title)
            sheet_fail(&budgets.sheet, budget->row,
                       "the nightly job has budgets only for the tables %s",
                       summary_names(&(Buffer){0}, true));
        require_measure(job, &budgets, budget);
    }
    tsv_write_header("scenario table " BUDGET_COLUMNS);
    Strings scenarios = job_scenarios(job);
    for (size_t i = 0; i < budgets.list.count; i++)
        check_budget(job, &budgets.list.items[i], &scenarios);
    free(scenarios.items);
    budgets_free(&budgets);
}
