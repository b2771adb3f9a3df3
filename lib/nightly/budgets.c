#include "nightly/budgets.h"

#include "compare/budget.h"
#include "nightly/findings.h"
#include "nightly/summaries.h"
#include "tsv/writer.h"

static void write_verdict(const Budget *budget, Text scenario, Text table, Text name, double value)
{
    tsv_put_text(scenario);
    tsv_put_text(table);
    budget_put(budget, name, value);
    tsv_end_row();
}

static bool has_measure(const Summary *summary, Text measure)
{
    return text_lists(summary->measures, measure) ||
           (summary->kept && text_lists(summary->kept, measure));
}

// A name that matches no event may be a mistyped process, if the runs name any.
static bool names_a_process(const NightlyJob *job, const Budget *budget, const char *scenario)
{
    Runs runs = job_side(job, SIDE_NEW, scenario);
    bool has_any = false;
    for (const Run *run = runs.first; run < runs.end; run++)
        for (size_t i = 0; i < run->figures.count; i++) {
            const Figure *figure = &run->figures.items[i];
            if (!text_lists("frames start memory slices", text_of(figure->table)))
                continue;
            if (choice_matches(summaries_first_cell(budget->name.data),
                               summaries_first_cell(figure->name)))
                return true;
            has_any = true;
        }
    return !has_any;
}

// Without a table, the measure "frames" means all frames, and not the late ones of a cause.
static bool is_unambiguous(const Budget *budget)
{
    return budget->table.size > 0 || !text_is(budget->measure, "frames");
}

// Returns how many rows the budget names. Where events were recorded and none fits, that is 0.
static size_t check_table(NightlyJob *job, const Budget *budget, const char *scenario, Text table)
{
    ScenarioTable both = {.scenario = scenario, .table = job_keep(job, table)};
    findings_fill(&both, job, job_keep(job, budget->measure));
    size_t count = 0;
    for (uint32_t key = 0; key < intern_count(&both.set.keys); key++) {
        Text name = intern_text(&both.set.keys, key);
        if (!summaries_row_matches(budget->name, both.table, name.data))
            continue;
        write_verdict(budget, text_of(scenario), table, name,
                      runset_median(&runset_values(&both.set, key, 0)->sides[SIDE_NEW]));
        count++;
    }
    if (count == 0 && both.layout.counts_events && both.set.run_counts[SIDE_NEW] > 0 &&
        has_measure(summary_named(table), budget->measure) && is_unambiguous(budget) &&
        names_a_process(job, budget, scenario)) {
        write_verdict(budget, text_of(scenario), table, budget->name, 0);
        count++;
    }
    findings_free_table(&both);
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
        const char *lists[] = {summary->measures, summary->kept};
        for (size_t i = 0; i < COUNT_OF(lists) && lists[i]; i++)
            for (Text list = text_of(lists[i]); text_split(&list, ' ', &measure);)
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

void budgets_write_check(NightlyJob *job)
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
