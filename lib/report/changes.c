// The sections that hold the newest build against the others, and against the budgets.
#include "nightly/headlines.h"
#include "plot/plot.h"
#include "report/sections.h"

enum { MAX_TRENDS = 12, LEADS_PER_TABLE = 3, MAX_BUDGETS = 40 };

// What a figure is, in words. The first that fits is the one; no measure stands for all.
static const struct {
    const char *table, *measure, *title;
} titles[] = {
    {"total", "avg_mw", "Total power"},
    {"total", "cpu_mw", "CPU power"},
    {"total", NULL, "All rails"},
    {"frames", "cpu_p50_ms", "Frame CPU time, median"},
    {"frames", "cpu_p90_ms", "Frame CPU time, p90"},
    {"frames", "overrun_p90_ms", "Frame overrun, p90"},
    {"frames", "jank_pct", "Late frames"},
    {"frames", NULL, "Frame time"},
    {"start", "ttid_ms", "Time to initial display"},
    {"start", "ttfd_ms", "Time to full display"},
    {"subsystems", NULL, "Subsystem power"},
    {"rails", NULL, "Rail power"},
    {"battery", NULL, "Battery drain"},
    {"blame", NULL, "CPU use of a process"},
    {"freq", NULL, "Time at a frequency or idle"},
    {"causes", NULL, "Cause of jank"},
    {"gpu", NULL, "GPU counter"},
    {"heavy", NULL, "Time in a function"},
};

static const char *title_of(const Figure *figure)
{
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (strcmp(titles[i].table, figure->table) == 0 &&
            (!titles[i].measure || strcmp(titles[i].measure, figure->measure) == 0))
            return titles[i].title;
    return figure->table;
}

static void add_subject(Page *page, size_t row, bool names_scenario)
{
    const Sheet *compare = &page->outcome->compare;
    Figure figure = headlines_figure_of(compare, row);
    html_element(page->out, "b", title_of(&figure));
    html_markup(page->out, " ");
    html_element(page->out, "code", figure.measure);
    html_markup(page->out, "<small>");
    if (names_scenario) {
        html_cell(page->out, sheet_text(compare, row, "scenario"));
        html_markup(page->out, " · ");
    }
    html_cell(page->out, text_of(strcmp(figure.table, "total") == 0 ? "all rails" : figure.name));
    html_markup(page->out, "</small>");
}

static void add_percent(Page *page, double percent)
{
    html_markup(page->out, percent >= 0.05 ? "+" : "");
    html_number(page->out, percent, 1);
    html_markup(page->out, isnan(percent) ? "" : "&nbsp;%");
}

static void add_change(Page *page, size_t row, bool names_scenario)
{
    const Sheet *compare = &page->outcome->compare;
    Buffer *out = page->out;
    html_markup(out, "<tr><td class=\"text\">");
    add_subject(page, row, names_scenario);
    html_markup(out, "</td><td class=\"number\">");
    html_number(out, sheet_number(compare, row, "old"), HTML_SIGNIFICANT);
    html_markup(out, "</td><td class=\"number\">");
    html_number(out, sheet_number(compare, row, "new"), HTML_SIGNIFICANT);
    html_markup(out, "</td><td class=\"number\">");
    add_percent(page, sheet_number(compare, row, "delta_pct"));
    html_markup(out, "</td><td class=\"number minor\">");
    html_cell(out, sheet_text(compare, row, "p_value"));
    html_markup(out, "</td><td class=\"word\">");
    page_verdict(page, sheet_text(compare, row, "verdict"));
    html_markup(out, "</td></tr>\n");
}

static void add_changes(Page *page, const Choice *rows, bool names_scenario)
{
    html_markup(page->out,
                "<div class=\"scroll\"><table class=\"changes\">\n<tr><th class=\"text\">Measure"
                "</th><th class=\"number\">Before</th><th class=\"number\">Now</th>"
                "<th class=\"number\">Change</th><th class=\"number minor\">p</th>"
                "<th class=\"word\">Verdict</th></tr>\n");
    for (size_t i = 0; i < rows->count; i++)
        add_change(page, rows->items[i], names_scenario);
    html_markup(page->out, "</table></div>\n");
}

static void add_rows_with(Choice *rows, const Choice *from, const Sheet *sheet,
                          const char *verdicts)
{
    for (size_t i = 0; i < from->count; i++)
        if (text_lists(verdicts, sheet_text(sheet, from->items[i], "verdict")))
            ARRAY_PUSH(rows, from->items[i]);
}

void section_changes(Page *page)
{
    const Outcome *outcome = page->outcome;
    const Criteria *criteria = &page->night->options.criteria;
    if (!page->night->baseline || outcome->headlines.count == 0)
        return;
    Choice rows = {0};
    add_rows_with(&rows, &outcome->headlines, &outcome->compare, "worse");
    add_rows_with(&rows, &outcome->headlines, &outcome->compare, "better");
    size_t same = outcome->judged - rows.count;
    add_rows_with(&rows, &outcome->headlines, &outcome->compare, "too-few added removed");
    page_open_section(page, "changed", "What changed");
    if (rows.count > 0)
        add_changes(page, &rows, true);
    if (same > 0)
        buffer_printf(page->out, "<p>No change in %s.</p>\n",
                      night_count(page->night, same,
                                  rows.count > 0 ? "other headline measure" : "headline measure"));
    page_source(page,
                night_format(page->night,
                             "Medians of the runs. A change counts from %g %%, and with p up to "
                             "%g in the Mann-Whitney test. Every measure:",
                             criteria->min_delta_pct, criteria->alpha),
                "compare");
    page_close_section(page);
    free(rows.items);
}

void section_budgets(Page *page)
{
    static const Column columns[] = {
        {"verdict", "Verdict", COLUMN_VERDICT, 0},
        {"measure", "Measure", COLUMN_TEXT, 0},
        {"value", "Median", COLUMN_NUMBER, HTML_SIGNIFICANT},
        {"min", "Min", COLUMN_NUMBER, HTML_SIGNIFICANT},
        {"max", "Max", COLUMN_NUMBER, HTML_SIGNIFICANT},
        {"scenario", "Scenario", COLUMN_TEXT, 0},
        {"name", "Name", COLUMN_TEXT, 0},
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
    page_source(page, night_format(page->night, "%zu of %zu hold.", all.count - broken, all.count),
                "check");
    page_close_section(page);
    free(all.items);
    free(rows.items);
}

static Choice rows_of(const Page *page, const Scenario *scenario)
{
    const Sheet *compare = &page->outcome->compare;
    Choice rows = {0};
    for (size_t row = 0; row < compare->row_count; row++)
        if (choice_is(sheet_text(compare, row, "scenario"), scenario->name))
            ARRAY_PUSH(&rows, row);
    return rows;
}

static TrendPoints points_of(Night *night, const Scenario *scenario, Figure wanted)
{
    const char *table = night_keep(night, text_of(wanted.table));
    const char *name = night_keep(night, text_of(wanted.name));
    const char *measure = night_keep(night, text_of(wanted.measure));
    TrendPoints points = {0};
    for (const Run *run = night->runs.items; run < scenario->runs.end; run++)
        for (size_t i = 0; run->scenario == scenario->name && i < run->figures.count; i++) {
            const Figure *figure = &run->figures.items[i];
            if (figure->table == table && figure->name == name && figure->measure == measure)
                ARRAY_PUSH(&points, (TrendPoint){text_of(run->build), figure->value});
        }
    return points;
}

static void add_trend(Page *page, const Scenario *scenario, size_t row)
{
    const Sheet *compare = &page->outcome->compare;
    Text verdict = sheet_text(compare, row, "verdict");
    Figure figure = headlines_figure_of(compare, row);
    TrendPoints points = points_of(page->night, scenario, figure);
    html_markup(page->out, "<div class=\"card\"><p>");
    add_subject(page, row, false);
    html_markup(page->out, "</p><p class=\"now\"><strong>");
    html_number(page->out, sheet_number(compare, row, "new"), HTML_SIGNIFICANT);
    html_markup(page->out, "</strong> ");
    if (!text_is(verdict, "added")) {
        add_percent(page, sheet_number(compare, row, "delta_pct"));
        page_verdict(page, verdict);
    }
    html_markup(page->out, "</p>\n");
    if (points.count > 0) {
        Buffer script = {0};
        plot_trend(&script, &points, text_is(verdict, "worse"));
        page_plot(page, &script, "Trend over the builds");
    }
    html_markup(page->out, "</div>\n");
    free(points.items);
}

// Trends are for the headlines, and then for what else the history keeps of the whole run.
static bool has_trend(const Page *page, const Scenario *scenario, size_t row, bool is_headline)
{
    const Sheet *compare = &page->outcome->compare;
    Figure figure = headlines_figure_of(compare, row);
    if (isnan(sheet_number(compare, row, "new")) ||
        (sheet_number(compare, row, "headline") > 0) != is_headline)
        return false;
    if (is_headline)
        return true;
    if (strcmp(figure.table, "frames") == 0)
        return strcmp(figure.measure, "jank_pct") == 0 &&
               headlines_is_of_app(figure.name, scenario->app);
    return (strcmp(figure.table, "battery") == 0 && strcmp(figure.measure, "avg_ma") == 0) ||
           (strcmp(figure.table, "gpu") == 0 && strcmp(figure.measure, "mean") == 0);
}

void section_trends(Page *page, const Scenario *scenario)
{
    Choice rows = rows_of(page, scenario);
    Choice shown = {0};
    for (int is_headline = 1; is_headline >= 0; is_headline--)
        for (size_t i = 0; i < rows.count && shown.count < MAX_TRENDS; i++)
            if (has_trend(page, scenario, rows.items[i], is_headline))
                ARRAY_PUSH(&shown, rows.items[i]);
    if (shown.count > 0) {
        page_open_section(page, "trends", "Trends");
        html_markup(page->out, "<div class=\"cards\">\n");
        for (size_t i = 0; i < shown.count; i++)
            add_trend(page, scenario, shown.items[i]);
        html_markup(page->out, "</div>\n");
        page_source(page, "A dot for each run, and a line through the builds' medians.", "history");
        page_close_section(page);
    }
    free(rows.items);
    free(shown.items);
}

// A table's rows come largest change first.
static bool is_new_lead(const Sheet *compare, const Choice *leads, size_t row)
{
    Figure figure = headlines_figure_of(compare, row);
    size_t of_table = 0;
    for (size_t i = 0; i < leads->count; i++) {
        Figure lead = headlines_figure_of(compare, leads->items[i]);
        if (lead.table == figure.table &&
            (lead.name == figure.name || ++of_table == LEADS_PER_TABLE))
            return false;
    }
    return true;
}

void section_leads(Page *page, const Scenario *scenario)
{
    const Sheet *compare = &page->outcome->compare;
    Choice rows = rows_of(page, scenario);
    choice_where_is(&rows, compare, "headline", TEXT("0"));
    choice_where_in(&rows, compare, "verdict", "worse better too-few");
    choice_where_in(&rows, compare, "table", "subsystems blame freq causes gpu heavy");
    Choice leads = {0};
    for (size_t i = 0; i < rows.count; i++)
        if (sheet_number(compare, rows.items[i], "delta") != 0 &&
            is_new_lead(compare, &leads, rows.items[i]))
            ARRAY_PUSH(&leads, rows.items[i]);
    if (leads.count > 0) {
        page_open_section(page, "leads", "What else moved");
        add_changes(page, &leads, false);
        page_source(page, "Leads, which never fail the job: among so many, chance flags some.",
                    "compare");
        page_close_section(page);
    }
    free(rows.items);
    free(leads.items);
}

void section_startup(Page *page, const Scenario *scenario)
{
    Choice rows = rows_of(page, scenario);
    choice_where_is(&rows, &page->outcome->compare, "table", TEXT("start"));
    if (rows.count > 0) {
        page_open_section(page, "startup", "Start-up");
        add_changes(page, &rows, false);
        page_source(page, "Medians of the runs, for each app and type of launch.", "compare");
        page_close_section(page);
    }
    free(rows.items);
}
