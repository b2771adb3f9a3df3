#include "nightly/findings.h"

#include "compare/budget.h"
#include "nightly/headlines.h"
#include "nightly/summaries.h"
#include "tsv/writer.h"

// One table of one scenario, with the values of every run on either side.
typedef struct {
    const char *scenario, *table;
    Layout layout;
    Pool pool;
} Pooled;

// `measure` is the only one to take, or NULL for those that are compared.
static bool is_wanted(const Night *night, const Figure *figure, const char *measure)
{
    if (measure)
        return figure->measure == measure;
    return text_lists(summary_named(text_of(figure->table))->measures, text_of(figure->measure)) ||
           headlines_name(night, figure);
}

typedef struct {
    Side side;
    const Figure *figure;
} SidedFigure;

typedef ARRAY(SidedFigure) SidedFigures;

static void gather(SidedFigures *figures, const Night *night, Pooled *pooled, Side side,
                   const char *measure)
{
    Runs build = night_build(night, side == SIDE_OLD ? night->baseline : night->newest);
    Runs runs = night_scenario(build, pooled->scenario);
    for (const Run *run = runs.first; run < runs.end; run++) {
        pooled->pool.run_counts[side] += night_lists(&run->tables, pooled->table);
        for (size_t i = 0; i < run->figures.count; i++) {
            const Figure *figure = &run->figures.items[i];
            if (figure->table == pooled->table && is_wanted(night, figure, measure))
                ARRAY_PUSH(figures, (SidedFigure){side, figure});
        }
    }
}

static void fill(Pooled *pooled, const Night *night, const char *measure)
{
    pooled->layout.is_additive = summary_named(text_of(pooled->table))->is_additive;
    pooled->pool.layout = &pooled->layout;
    SidedFigures figures = {0};
    gather(&figures, night, pooled, SIDE_NEW, measure);
    if (!measure)
        gather(&figures, night, pooled, SIDE_OLD, NULL);
    Intern *measures = &pooled->layout.measures;
    for (size_t i = 0; i < figures.count; i++) // a pool needs them all before its first value
        intern_add(measures, text_of(figures.items[i].figure->measure));
    for (size_t i = 0; i < figures.count; i++) {
        const Figure *figure = figures.items[i].figure;
        Series *series =
            pool_series(&pooled->pool, intern_add(&pooled->pool.keys, text_of(figure->name)),
                        intern_find(measures, text_of(figure->measure)));
        ARRAY_PUSH(&series->sides[figures.items[i].side], figure->value);
    }
    pool_finish(&pooled->pool);
    free(figures.items);
}

static void free_pooled(Pooled *pooled)
{
    pool_free(&pooled->pool);
    layout_free(&pooled->layout);
}

static void write_changes(Night *night, const char *scenario, const char *table, const char *app)
{
    Pooled pooled = {.scenario = scenario, .table = table};
    fill(&pooled, night, NULL);
    Changes changes = change_find_all(&pooled.pool, &night->options.criteria);
    for (size_t i = 0; i < changes.count; i++) {
        const Change *change = &changes.items[i];
        Figure figure = {.table = table,
                         .name = intern_text(&pooled.pool.keys, change->key).data,
                         .measure = intern_text(&pooled.layout.measures, change->measure).data};
        tsv_put_string(scenario);
        tsv_put_string(table);
        tsv_put_cell(text_of(figure.name));
        change_put(change, &pooled.layout);
        tsv_put_int(headlines_include(night, &figure, app));
        tsv_end_row();
    }
    free(changes.items);
    free_pooled(&pooled);
}

void findings_write_comparison(Night *night)
{
    tsv_write_header("scenario table name " CHANGE_COLUMNS " headline");
    Names scenarios = night_scenarios(night);
    for (size_t i = 0; i < scenarios.count; i++) {
        const char *app = headlines_app(night, scenarios.items[i]);
        Text table;
        for (Text rest = TEXT(SUMMARIES_TABLES); text_split(&rest, ' ', &table);)
            write_changes(night, scenarios.items[i], night_keep(night, table), app);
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
static size_t check_table(Night *night, const Budget *budget, const char *scenario, Text table)
{
    Pooled pooled = {.scenario = scenario, .table = night_keep(night, table)};
    fill(&pooled, night, night_keep(night, budget->measure));
    size_t count = 0;
    for (uint32_t key = 0; key < intern_count(&pooled.pool.keys); key++) {
        Text name = intern_text(&pooled.pool.keys, key);
        if (!summaries_name_matches(budget->name, name.data))
            continue;
        write_verdict(budget, text_of(scenario), table, name,
                      pool_median(&pool_series(&pooled.pool, key, 0)->sides[SIDE_NEW]));
        count++;
    }
    free_pooled(&pooled);
    return count;
}

static void check_budget(Night *night, const Budget *budget, const Names *scenarios)
{
    size_t total = 0;
    for (size_t i = 0; i < scenarios->count; i++) {
        if (!choice_matches(budget->scenario, text_of(scenarios->items[i])))
            continue;
        Text table;
        for (Text rest = TEXT(SUMMARIES_TABLES); text_split(&rest, ' ', &table);)
            if (budget->table.size == 0 || text_equal(budget->table, table))
                total += check_table(night, budget, scenarios->items[i], table);
    }
    if (total == 0)
        write_verdict(budget, budget->scenario, budget->table, budget->name, NAN);
}

// A measure that is real but was not recorded is missing, and not mistyped.
static void require_measure(const Night *night, const Budgets *budgets, const Budget *budget)
{
    Intern measures = {0};
    Text table;
    for (Text rest = TEXT(SUMMARIES_TABLES); text_split(&rest, ' ', &table);) {
        if (budget->table.size > 0 && !text_equal(budget->table, table))
            continue;
        Text measure;
        for (Text list = text_of(summary_named(table)->measures); text_split(&list, ' ', &measure);)
            intern_add(&measures, measure);
    }
    Runs runs = night_build(night, night->newest);
    for (const Run *run = runs.first; run < runs.end; run++)
        for (size_t i = 0; i < run->figures.count; i++)
            if (budget->table.size == 0 || text_is(budget->table, run->figures.items[i].table))
                intern_add(&measures, text_of(run->figures.items[i].measure));
    if (intern_find(&measures, budget->measure) == INTERN_ABSENT)
        budget_fail_measure(budgets, budget, &measures);
    intern_free(&measures);
}

void findings_write_check(Night *night)
{
    Budgets budgets = night->options.budgets ? budgets_read(night->options.budgets) : (Budgets){0};
    for (size_t i = 0; i < budgets.list.count; i++) {
        const Budget *budget = &budgets.list.items[i];
        if (budget->table.size > 0 && !text_lists(SUMMARIES_TABLES, budget->table))
            sheet_fail(&budgets.sheet, budget->row,
                       "the nightly job has budgets only for the tables " SUMMARIES_TABLES);
        require_measure(night, &budgets, budget);
    }
    tsv_write_header("scenario table " BUDGET_COLUMNS);
    Names scenarios = night_scenarios(night);
    for (size_t i = 0; i < budgets.list.count; i++)
        check_budget(night, &budgets.list.items[i], &scenarios);
    free(scenarios.items);
    budgets_free(&budgets);
}
