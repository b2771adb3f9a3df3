// The sections that compare the newest build with the baseline, and with the budgets.
#include "report/explanations.h"
#include "report/measure_unit.h"
#include "report/measures.h"
#include "report/sections.h"
#include "report/wording.h"

enum { OTHERS_PER_TABLE = 3, MAX_BUDGETS = 40, MAX_LEADS = 4 };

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

// One that has an explanation comes first, and then the greater change.
static double lead_rank(const Page *page, size_t row)
{
    const Sheet *compare = &page->outcome->compare;
    Choice why = outcome_explanations(page->outcome, row);
    free(why.items);
    double size_pct = fmin(fabs(sheet_number(compare, row, "delta_pct")), 1e6);
    return (why.count > 0 ? 1e7 : 0) + (wording_has_share(compare, row) ? size_pct : 0);
}

static bool leads_its_table(const Page *page, size_t row)
{
    const Sheet *compare = &page->outcome->compare;
    const Choice *worse = &page->outcome->worse;
    for (size_t i = 0; i < worse->count; i++) {
        size_t other = worse->items[i];
        if (text_equal(sheet_text(compare, other, "scenario"),
                       sheet_text(compare, row, "scenario")) &&
            text_equal(sheet_text(compare, other, "table"), sheet_text(compare, row, "table")) &&
            FIRST_ORDER(COMPARE(lead_rank(page, other), lead_rank(page, row)),
                        COMPARE(row, other)) > 0)
            return false;
    }
    return true;
}

static void add_lead(Page *page, size_t row)
{
    Choice why = outcome_explanations(page->outcome, row);
    HTML(page->out, "<p class=\"lead\">{cell}: <b>{cell}</b> ",
         sheet_text(&page->outcome->compare, row, "scenario").data, measures_title(page, row));
    measures_add_delta(page, row);
    if (why.count > 0) {
        html_markup(page->out, "<span class=\"why\">");
        explanations_add(page, why.items[0]);
        html_markup(page->out, "</span>");
    }
    html_markup(page->out, "</p>\n");
    free(why.items);
}

// Power mostly follows from the other measures, so it comes after them.
void section_lead(Page *page)
{
    const Choice *worse = &page->outcome->worse;
    size_t count = 0;
    for (int takes_power = 0; takes_power < 2; takes_power++)
        for (size_t i = 0; i < worse->count && count < MAX_LEADS; i++) {
            size_t row = worse->items[i];
            if (text_is(sheet_text(&page->outcome->compare, row, "table"), "total") ==
                    takes_power &&
                leads_its_table(page, row)) {
                add_lead(page, row);
                count++;
            }
        }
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
    for (size_t i = 0; i < outcome->headlines.count; i++) { // the same, but its parts shifted
        size_t row = outcome->headlines.items[i];
        Choice why = outcome_explanations(outcome, row);
        if (why.count > 0 && text_is(sheet_text(&outcome->compare, row, "verdict"), "same"))
            ARRAY_PUSH(&rows, row);
        free(why.items);
    }
    size_t judged = rows.count;
    Choice unsure = {0};
    add_rows_with(&unsure, &outcome->headlines, &outcome->compare, "too-few added removed");
    for (size_t i = 0; i < unsure.count; i++)
        if (!is_slight(page, unsure.items[i]))
            ARRAY_PUSH(&rows, unsure.items[i]);
    size_t unjudged = judged + unsure.count - rows.count;
    size_t same = outcome->headlines.count - judged - unsure.count;
    free(unsure.items);
    page_open_section(page, "changed", "What changed");
    if (rows.count > 0)
        measures_add_table(page, &rows, true);
    if (same > 0)
        buffer_printf(page->out, "<p>No change in %s.</p>\n",
                      job_count(page->job, same,
                                rows.count > 0 ? "other headline measure" : "headline measure"));
    if (unjudged > 0)
        buffer_printf(page->out, "<p>Too few runs to judge %s that barely moved.</p>\n",
                      job_count(page->job, unjudged, "headline measure"));
    page_source(page,
                job_format(page->job,
                           "Medians of the runs. A change counts from %g %%, and with p up to "
                           "%g in the Mann-Whitney test. Every measure:",
                           criteria->min_delta_pct, criteria->alpha),
                "compare");
    if (outcome->explain.row_count > 0)
        page_source(page, "Every explanation:", "explain");
    page_close_section(page);
    free(rows.items);
}

static void add_budget(Page *page, const Sheet *check, size_t row)
{
    static const char *const figures[] = {"value", "min", "max"};
    ReadableUnit unit = measure_unit(page, check, row);
    Text scenario = sheet_text(check, row, "scenario");
    HTML(page->out, "<tr><td class=\"text\"><b>{cell}</b><small>{cell}{raw}{name}</small>",
         sheet_text(check, row, "measure").data, scenario.data, scenario.size > 0 ? " · " : "",
         sheet_text(check, row, "name").data);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        html_markup(page->out, "</td><td class=\"number\">");
        html_quantity(page->out, sheet_number(check, row, figures[i]), unit);
    }
    html_markup(page->out, "</td><td class=\"word\">");
    page_verdict(page, sheet_text(check, row, "verdict"));
    html_markup(page->out, "</td></tr>\n");
}

void section_budgets(Page *page)
{
    const Sheet *check = &page->outcome->check;
    size_t broken = page->outcome->broken.count;
    if (check->row_count == 0)
        return;
    Choice all = choice_all(check);
    Choice rows = {0};
    add_rows_with(&rows, &all, check, "over under missing");
    add_rows_with(&rows, &all, check, "ok");
    page_open_section(page, "budgets", "Budgets");
    html_markup(page->out,
                "<div class=\"scroll\"><table class=\"changes\">\n<tr><th class=\"text\">Measure"
                "</th><th class=\"number\">Median</th><th class=\"number\">Min</th>"
                "<th class=\"number\">Max</th><th class=\"word\">Verdict</th></tr>\n");
    for (size_t i = 0; i < MIN(rows.count, MAX(broken, MAX_BUDGETS)); i++)
        add_budget(page, check, rows.items[i]);
    html_markup(page->out, "</table></div>\n");
    page_source(page, job_format(page->job, "%zu of %zu hold.", all.count - broken, all.count),
                "check");
    page_close_section(page);
    free(all.items);
    free(rows.items);
}

// The history alone does not keep every table.
static bool baseline_has(NightlyJob *job, const Scenario *scenario, const char *table)
{
    for (const Run *run = scenario->baseline.first; run < scenario->baseline.end; run++)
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
