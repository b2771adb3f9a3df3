#include "report/measures.h"

#include "nightly/headlines.h"
#include "report/explanations.h"
#include "report/measure_unit.h"
#include "report/wording.h"

enum { MAX_EXPLANATIONS = 3 };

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
    {"frames", "hitch_ms_per_s", "Hitch rate", false},
    {"frames", "hitch_ms", "Hitch time", false},
    {"frames", NULL, "Frame time", false},
    {"start", "ttid_ms", "Time to initial display", false},
    {"start", "ttfd_ms", "Time to full display", false},
    {"hangs", "dur_ms", "Time in hangs", false},
    {"hangs", NULL, "Hangs", false},
    {"memory", "peak_mib", "Peak memory", false},
    {"memory", "growth_mib", "Memory growth", false},
    {"heap", "alloc_mib", "Memory not freed", false},
    {"heavy", "profile_ms", "Sampled CPU time", false},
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
    const Summary *summary = summary_named(text_of(figure->table));
    return (MeasureTitle){.words = summary && summary->title ? summary->title : figure->table,
                          .is_name_first = true};
}

const char *measures_title(const Page *page, size_t row)
{
    Figure figure = headlines_figure_of(&page->outcome->compare, row);
    MeasureTitle title = title_of(&figure);
    return title.is_name_first ? job_format(page->job, "%s of %s", figure.measure, figure.name)
                               : title.words;
}

void measures_add_name(Page *page, size_t row, bool names_scenario)
{
    const Sheet *compare = &page->outcome->compare;
    Figure figure = headlines_figure_of(compare, row);
    MeasureTitle title = title_of(&figure);
    const char *name = strcmp(figure.table, "total") == 0 ? "all rails"
                       : *figure.name                     ? figure.name
                                                          : "(no name)";
    HTML(page->out, "<b>{name}</b> <code>{raw}</code><small>",
         title.is_name_first ? name : title.words, figure.measure);
    if (names_scenario)
        HTML(page->out, "{cell} · ", sheet_text(compare, row, "scenario").data);
    HTML(page->out, "{name}</small>", title.is_name_first ? title.words : name);
}

void measures_add_value(Page *page, size_t row)
{
    const Sheet *compare = &page->outcome->compare;
    html_markup(page->out, "<strong>");
    html_quantity(page->out, sheet_number(compare, row, "new"), measure_unit(page, compare, row));
    html_markup(page->out, "</strong> ");
}

void measures_add_delta(Page *page, size_t row)
{
    const Sheet *compare = &page->outcome->compare;
    double delta_pct = sheet_number(compare, row, "delta_pct");
    if (!wording_has_share(compare, row) || isnan(delta_pct)) {
        html_change(page->out, sheet_number(compare, row, "delta"),
                    measure_unit(page, compare, row));
        return;
    }
    html_markup(page->out, delta_pct >= 0.05 ? "+" : "");
    html_number(page->out, delta_pct, 1);
    html_markup(page->out, "&nbsp;%");
}

static void add_explanations(Page *page, size_t row)
{
    Choice rows = outcome_explanations(page->outcome, row);
    if (rows.count > 0) {
        html_markup(page->out, "<tr class=\"why\"><td colspan=\"6\"><ul class=\"parts\">");
        for (size_t i = 0; i < MIN(rows.count, MAX_EXPLANATIONS); i++) {
            html_markup(page->out, "<li>");
            explanations_add(page, rows.items[i]);
            html_markup(page->out, "</li>");
        }
        html_markup(page->out, "</ul></td></tr>\n");
    }
    free(rows.items);
}

static void add_change(Page *page, size_t row, bool names_scenario)
{
    const Sheet *compare = &page->outcome->compare;
    Buffer *out = page->out;
    ReadableUnit unit = measure_unit(page, compare, row);
    html_markup(out, "<tr><td class=\"text\">");
    measures_add_name(page, row, names_scenario);
    html_markup(out, "</td><td class=\"number\">");
    html_quantity(out, sheet_number(compare, row, "old"), unit);
    html_markup(out, "</td><td class=\"number\">");
    html_quantity(out, sheet_number(compare, row, "new"), unit);
    html_markup(out, "</td><td class=\"number\">");
    measures_add_delta(page, row);
    HTML(out, "</td><td class=\"number minor\">{cell}</td><td class=\"word\">",
         sheet_text(compare, row, "p_value").data);
    page_verdict(page, sheet_text(compare, row, "verdict"));
    html_markup(out, "</td></tr>\n");
}

void measures_add_table(Page *page, const Choice *rows, bool is_among_all)
{
    html_markup(page->out,
                "<div class=\"scroll\"><table class=\"changes\">\n<tr><th class=\"text\">Measure"
                "</th><th class=\"number\">Before</th><th class=\"number\">Now</th>"
                "<th class=\"number\">Change</th><th class=\"number minor\">p</th>"
                "<th class=\"word\">Verdict</th></tr>\n");
    for (size_t i = 0; i < rows->count; i++) {
        add_change(page, rows->items[i], is_among_all);
        if (is_among_all)
            add_explanations(page, rows->items[i]);
    }
    html_markup(page->out, "</table></div>\n");
}
