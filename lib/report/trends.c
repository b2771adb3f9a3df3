// A card for each of a scenario's main measures, with its trend over the builds.
#include "nightly/headlines.h"
#include "report/measure_unit.h"
#include "report/measures.h"
#include "report/sections.h"

// Other measures fill up what the headlines leave of the first cards.
enum { MAX_CARDS = 24, FILLED_CARDS = 6 };

enum { CARD_PIXELS = 280 };

static TrendPoints points_of(NightlyJob *job, const Scenario *scenario, Figure wanted)
{
    const char *table = job_keep(job, text_of(wanted.table));
    const char *name = job_keep(job, text_of(wanted.name));
    const char *measure = job_keep(job, text_of(wanted.measure));
    TrendPoints points = {0};
    for (const Run *run = job->runs.items; run < scenario->runs.end; run++)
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
    TrendPoints points = points_of(page->job, scenario, figure);
    double divisor = measure_unit(page, compare, row).divisor;
    for (size_t i = 0; i < points.count; i++)
        points.items[i].value /= divisor;
    html_markup(page->out, "<div class=\"card\"><p>");
    measures_add_name(page, row, false);
    html_markup(page->out, "</p><p class=\"now\">");
    measures_add_value(page, row);
    if (!text_is(verdict, "added")) {
        measures_add_delta(page, row);
        page_verdict(page, verdict);
    }
    html_markup(page->out, "</p>\n");
    if (points.count > 1) {
        Script script = {.width = CARD_PIXELS};
        plot_trend(&script, &points, TEXT(""), text_is(verdict, "worse"));
        page_draw(page, &script, "trend", "Trend over the builds");
    }
    html_markup(page->out, "</div>\n");
    free(points.items);
}

// Whether it is one of the other measures of the whole run that the history keeps.
static bool is_filler(const Scenario *scenario, Figure figure)
{
    if (strcmp(figure.table, "frames") == 0)
        return strcmp(figure.measure, "jank_pct") == 0 &&
               headlines_is_of_app(figure.name, scenario->app);
    return (strcmp(figure.table, "battery") == 0 && strcmp(figure.measure, "avg_ma") == 0) ||
           (strcmp(figure.table, "gpu") == 0 && strcmp(figure.measure, "mean") == 0);
}

void section_trends(Page *page, const Scenario *scenario)
{
    const Sheet *compare = &page->outcome->compare;
    Choice rows = measures_of(page, scenario);
    choice_where_in(&rows, compare, "verdict", "worse better same too-few added");
    Choice shown = {0};
    const Choice *headlines = &page->outcome->headlines;
    for (size_t i = 0; i < headlines->count && shown.count < MAX_CARDS; i++)
        if (choice_is(sheet_text(compare, headlines->items[i], "scenario"), scenario->name) &&
            !text_is(sheet_text(compare, headlines->items[i], "verdict"), "removed"))
            ARRAY_PUSH(&shown, headlines->items[i]);
    choice_where_is(&rows, compare, "headline", TEXT("0"));
    for (size_t i = 0; i < rows.count && shown.count < FILLED_CARDS; i++)
        if (is_filler(scenario, headlines_figure_of(compare, rows.items[i])))
            ARRAY_PUSH(&shown, rows.items[i]);
    if (shown.count > 0) {
        page_open_section(page, "trends", "Trends");
        html_markup(page->out, "<div class=\"cards\">\n");
        for (size_t i = 0; i < shown.count; i++)
            add_trend(page, scenario, shown.items[i]);
        html_markup(page->out, "</div>\n");
        page_source(page, "A plot has a dot for each run, and a line through the builds' medians.",
                    "history");
        page_close_section(page);
    }
    free(rows.items);
    free(shown.items);
}
