// The sections that compare the newest build with the baseline, and with the budgets.
#include "report/measures.h"
#include "report/sections.h"

enum { OTHERS_PER_TABLE = 3, MAX_BUDGETS = 40 };

static void add_rows_with(Choice *rows, const Choice *from, const Sheet *sheet,
                          const char *verdicts)
{
    for (size_t i = 0; i < from->count; i++)
        if (text_lists(verdicts, sheet_text(sheet, from->items[i], "verdict")))
            ARRAY_PUSH(rows, from->items[i]);
}

static bool is_slight(const Page *page, size_t row)
{
    const Sheet *compare = &page->outcome->compare;
    return sheet_number(compare, row, "delta") == 0 ||
           fabs(sheet_number(compare, row, "delta_pct")) <
               page->job->options.criteria.min_delta_pct;
}

void section_changes(Page *page)
{
    const Outcome *outcome = page->outcome;
    const Criteria *criteria = &page->job->options.criteria;
    if (!page->job->baseline || outcome->headlines.count == 0)
        return;
    Choice rows = {0};
    add_rows_with(&rows, &outcome->headlines, &outcome->compare, "worse");
    add_rows_with(&rows, &outcome->headlines, &outcome->compare, "better");
    Choice unsure = {0};
    add_rows_with(&unsure, &outcome->headlines, &outcome->compare, "too-few added removed");
    for (size_t i = 0; i < unsure.count; i++)
        if (!is_slight(page, unsure.items[i]))
            ARRAY_PUSH(&rows, unsure.items[i]);
    free(unsure.items);
    size_t same = outcome->headlines.count - rows.count;
    page_open_section(page, "changed", "What changed");
    if (rows.count > 0)
        measures_add_table(page, &rows, true);
    if (same > 0)
        buffer_printf(page->out, "<p>No change in %s.</p>\n",
                      job_count(page->job, same,
                                rows.count > 0 ? "other headline measure" : "headline measure"));
    page_source(page,
                job_format(page->job,
                           "Medians of the runs. A change counts from %g %%, and with p up to "
                           "%g in the Mann-Whitney test. Every measure:",
                           criteria->min_delta_pct, criteria->alpha),
                "compare");
    page_close_section(page);
    free(rows.items);
}

void section_budgets(Page *page)
{
    static const PageColumn columns[] = {
        {"verdict", "Verdict", CELL_VERDICT, 0},
        {"measure", "Measure", CELL_TEXT, 0},
        {"value", "Median", CELL_NUMBER, HTML_SIGNIFICANT},
        {"min", "Min", CELL_NUMBER, HTML_SIGNIFICANT},
        {"max", "Max", CELL_NUMBER, HTML_SIGNIFICANT},
        {"scenario", "Scenario", CELL_TEXT, 0},
        {"name", "Name", CELL_TEXT, 0},
        {0},
    };
    const Sheet *check = &page->outcome->check;
    size_t broken = page->outcome->broken.count;
    if (check->row_count == 0)
        return;
    Choice all = choice_all(check);
    Choice rows = {0};
    add_rows_with(&rows, &all, check, "over under missing");
    add_rows_with(&rows, &all, check, "ok");
    page_open_section(page, "budgets", "Budgets");
    page_table(page, check, &rows, MAX(broken, MAX_BUDGETS), columns);
    page_source(page, job_format(page->job, "%zu of %zu hold.", all.count - broken, all.count),
                "check");
    page_close_section(page);
    free(all.items);
    free(rows.items);
}

// The history alone does not keep every table.
static bool baseline_has(NightlyJob *job, const Scenario *scenario, const char *table)
{
    Runs runs = job_scenario(job_build(job, job->baseline), scenario->name);
    for (const Run *run = runs.first; run < runs.end; run++)
        if (strings_contain(&run->tables, job_keep(job, text_of(table))))
            return true;
    return false;
}

// compare.tsv has a table's clearest and largest changes first.
static void add_other_changes(Choice *others, Page *page, const Scenario *scenario,
                              const char *table, const char *measure)
{
    const Sheet *compare = &page->outcome->compare;
    Choice rows = measures_of(page, scenario);
    choice_where_is(&rows, compare, "table", text_of(table));
    choice_where_is(&rows, compare, "measure", text_of(measure));
    choice_where_is(&rows, compare, "headline", TEXT("0"));
    for (size_t i = 0; i < MIN(rows.count, OTHERS_PER_TABLE); i++)
        if (!text_is(sheet_text(compare, rows.items[i], "verdict"), "same") &&
            fmax(sheet_number(compare, rows.items[i], "old"), 0) !=
                fmax(sheet_number(compare, rows.items[i], "new"), 0))
            ARRAY_PUSH(others, rows.items[i]);
    free(rows.items);
}

void section_other_changes(Page *page, const Scenario *scenario)
{
    static const struct {
        const char *table, *measure;
    } sources[] = {{"subsystems", "avg_mw"},
                   {"blame", "avg_mw"},
                   {"causes", "overrun_ms"},
                   {"gpu", "mean"},
                   {"heavy", "self"}};
    Choice others = {0};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (baseline_has(page->job, scenario, sources[i].table))
            add_other_changes(&others, page, scenario, sources[i].table, sources[i].measure);
    if (others.count > 0) {
        page_open_section(page, "leads", "What else moved");
        measures_add_table(page, &others, false);
        page_source(page, "Leads, which never fail the job: among so many, chance flags some.",
                    "compare");
        page_close_section(page);
    }
    free(others.items);
}

void section_startup(Page *page, const Scenario *scenario)
{
    Choice rows = measures_of(page, scenario);
    choice_where_is(&rows, &page->outcome->compare, "table", TEXT("start"));
    if (rows.count > 0) {
        page_open_section(page, "startup", "Start-up");
        measures_add_table(page, &rows, false);
        page_source(page, "Medians of the runs, for each app and type of launch.", "compare");
        page_close_section(page);
    }
    free(rows.items);
}
