#include "report/measures.h"

#include <float.h>

#include "nightly/headlines.h"

typedef struct {
    const char *table, *measure, *words;
    bool is_name_first; // the name says more than the words do
} MeasureTitle;

// What a figure is, in words. The first that fits is the one; no measure stands for all.
static const MeasureTitle titles[] = {
    {"total", "avg_mw", "Total power", false},
    {"total", "cpu_mw", "CPU power", false},
    {"total", NULL, "All rails", false},
    {"frames", "cpu_p50_ms", "Frame CPU time, median", false},
    {"frames", "cpu_p90_ms", "Frame CPU time, p90", false},
    {"frames", "overrun_p90_ms", "Frame overrun, p90", false},
    {"frames", "jank_pct", "Late frames", false},
    {"frames", NULL, "Frame time", false},
    {"start", "ttid_ms", "Time to initial display", false},
    {"start", "ttfd_ms", "Time to full display", false},
    {"battery", NULL, "Battery drain", false},
};

Choice measures_of(const Page *page, const Scenario *scenario)
{
    const Sheet *compare = &page->outcome->compare;
    Choice rows = {0};
    for (size_t row = 0; row < compare->row_count; row++)
        if (choice_is(sheet_text(compare, row, "scenario"), scenario->name))
            ARRAY_PUSH(&rows, row);
    return rows;
}

static MeasureTitle title_of(const Figure *figure)
{
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (strcmp(titles[i].table, figure->table) == 0 &&
            (!titles[i].measure || strcmp(titles[i].measure, figure->measure) == 0))
            return titles[i];
    return (MeasureTitle){.words = summary_named(text_of(figure->table))->title,
                          .is_name_first = true};
}

void measures_add_name(Page *page, size_t row, bool names_scenario)
{
    const Sheet *compare = &page->outcome->compare;
    Figure figure = headlines_figure_of(compare, row);
    MeasureTitle title = title_of(&figure);
    const char *name = strcmp(figure.table, "total") == 0 ? "all rails"
                       : *figure.name                     ? figure.name
                                                          : "(no name)";
    HTML(page->out, "<b>{cell}</b> <code>{raw}</code><small>",
         title.is_name_first ? name : title.words, figure.measure);
    if (names_scenario)
        HTML(page->out, "{cell} · ", sheet_text(compare, row, "scenario").data);
    HTML(page->out, "{cell}</small>", title.is_name_first ? title.words : name);
}

static const char *unit_of(const Sheet *compare, size_t row)
{
    static const struct {
        const char *suffix, *unit;
    } units[] = {
        {"_mw", "&nbsp;mW"}, {"_ms", "&nbsp;ms"}, {"_ma", "&nbsp;mA"}, {"_pct", "&nbsp;%"}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_ends_with(sheet_text(compare, row, "measure"), units[i].suffix))
            return units[i].unit;
    return "";
}

void measures_add_value(Page *page, size_t row)
{
    const Sheet *compare = &page->outcome->compare;
    html_markup(page->out, "<strong>");
    html_number(page->out, sheet_number(compare, row, "new"), HTML_SIGNIFICANT);
    buffer_printf(page->out, "<span>%s</span></strong> ", unit_of(compare, row));
}

// A percentage of nothing, or of a figure with a sign such as an overrun, would mislead.
void measures_add_delta(Page *page, size_t row)
{
    const Sheet *compare = &page->outcome->compare;
    bool is_relative =
        sheet_number(compare, row, "old") > 0 && sheet_number(compare, row, "new") >= 0;
    double delta = sheet_number(compare, row, is_relative ? "delta_pct" : "delta");
    html_markup(page->out, delta >= (is_relative ? 0.05 : DBL_MIN) ? "+" : "");
    html_number(page->out, delta, is_relative ? 1 : HTML_SIGNIFICANT);
    if (!isnan(delta))
        html_markup(page->out, is_relative ? "&nbsp;%" : unit_of(compare, row));
}

static void add_change(Page *page, size_t row, bool names_scenario)
{
    const Sheet *compare = &page->outcome->compare;
    Buffer *out = page->out;
    html_markup(out, "<tr><td class=\"text\">");
    measures_add_name(page, row, names_scenario);
    html_markup(out, "</td><td class=\"number\">");
    html_number(out, sheet_number(compare, row, "old"), HTML_SIGNIFICANT);
    html_markup(out, "</td><td class=\"number\">");
    html_number(out, sheet_number(compare, row, "new"), HTML_SIGNIFICANT);
    html_markup(out, "</td><td class=\"number\">");
    measures_add_delta(page, row);
    HTML(out, "</td><td class=\"number minor\">{cell}</td><td class=\"word\">",
         sheet_text(compare, row, "p_value").data);
    page_verdict(page, sheet_text(compare, row, "verdict"));
    html_markup(out, "</td></tr>\n");
}

void measures_add_table(Page *page, const Choice *rows, bool names_scenario)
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
