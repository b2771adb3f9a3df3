#include "plot/plot.h"

static void plot_history(Script *script, const Plot *plot)
{
    const Sheet *sheet = plot->sheet;
    static const char *const series[] = {"scenario", "table", "name", "measure"};
    TrendPoints points = {0};
    for (size_t row = 0; row < sheet->row_count; row++) {
        for (size_t i = 0; i < COUNT_OF(series); i++) {
            Text first = sheet_text(sheet, 0, series[i]);
            if (!text_equal(sheet_text(sheet, row, series[i]), first))
                sheet_fail(sheet, row, "a trend has one %s; choose it, as in -w '%s=%.*s'",
                           series[i], series[i], TEXT_ARGS(first));
        }
        ARRAY_PUSH(&points, (TrendPoint){sheet_text(sheet, row, "build"),
                                         sheet_required_number(sheet, row, "value")});
    }
    plot_trend(script, &points, sheet_text(sheet, 0, "measure"), false);
    free(points.items);
}

#define COUNTER_COLUMNS "ts name value"
#define BREAKDOWN "package type process thread window phase slice cause culprit reason"

// A table needs `columns`, but a label's columns need not be there.
static const struct {
    const char *columns;
    void (*draw)(Script *script, const Plot *plot);
    const char *label, *measure;
    bool has_events; // so `ts` does not make it a table by interval
} plots[] = {
    {COUNTER_COLUMNS, plot_lines, "name process pid cpu", "value", false},
    {"build measure value", .draw = plot_history},
    {"name avg_mw seconds ts", .draw = plot_power},
    {"ts dur_ms budget_ms janky", .draw = plot_frames},
    {"ts dur thread depth slice", .draw = plot_timeline},
    {"ts thread depth", .draw = plot_depth},
    {"stack weight", .draw = plot_flame},
    {"stack old new", .draw = plot_flame},
    {"count sum p50 p90 p99 max ts", plot_lines, NULL, "mean", false},
    {"count sum p50 p90 p99 max", plot_spread, NULL, "sum", false},
    {"name avg_mw", plot_bars, "slice name", "avg_mw", false},
    {"name value peak unit", plot_bars, "name process", "value", false},
    {"process avg_mw", plot_bars, "package process thread", "avg_mw", false},
    {"name state time_ms", plot_bars, "name cpu state", "time_ms", false},
    {"process jank_pct", plot_bars, "process", "jank_pct", false},
    {"process hitch_ms_per_s", plot_bars, "process", "hitch_ms_per_s", false},
    {"cause overrun_ms", plot_bars, "frame cause slice", "overrun_ms", true},
    {"package ttid_ms", plot_bars, "package type", "ttid_ms", true},
    {"slice cause time_ms", plot_bars, BREAKDOWN, "time_ms", true},
    {"phase time_ms", plot_phases, "package type", "time_ms", true},
    {"time_ms share_pct", plot_bars, BREAKDOWN, "time_ms", true},
    {"dur_ms cause evidence", plot_bars, "process type window slice cause culprit", "dur_ms", true},
    {"slice total_ms self_ms", plot_bars, "slice thread process", "self_ms", false},
    {"cause method total_ms", plot_bars, "thread cause method culprit process", "total_ms", false},
    {"cause method dur", plot_bars, "thread cause method culprit process", "dur", true},
    {"cpu_ms runnable_ms", plot_bars, "thread process cluster", "cpu_ms", false},
    {"measure peak_mib", plot_bars, "process pid measure", "peak_mib", false},
    {"type total_ms reclaimed_mib", plot_bars, "process type", "total_ms", false},
    {"counter mean", plot_bars, "counter", "mean", false},
    {"symbol self_pct", plot_bars, "symbol line addr", "self_pct", false},
    {"ts counter_id value", plot_lines, "counter_id", "value", false},
};

// Rows of other kinds have the columns of a counter too.
static bool suits(const Sheet *sheet, const char *columns)
{
    if (strcmp(columns, COUNTER_COLUMNS) == 0 && sheet_has(sheet, "kind"))
        for (size_t row = 0; row < sheet->row_count; row++)
            if (!text_is_any_case(sheet_text(sheet, row, "kind"), "counter"))
                return false;
    return sheet_has(sheet, columns);
}

static bool has_values(const Sheet *sheet, const char *measure)
{
    for (size_t row = 0; measure && row < sheet->row_count; row++)
        if (sheet_text(sheet, row, measure).size > 0)
            return true;
    return !measure;
}

// The first that suits. One whose measure is empty, as jank_pct is on iOS, gives way to the next.
static size_t find_plot(const Sheet *sheet)
{
    size_t first = COUNT_OF(plots);
    for (size_t i = 0; i < COUNT_OF(plots); i++) {
        if (!suits(sheet, plots[i].columns))
            continue;
        if (has_values(sheet, plots[i].measure))
            return i;
        first = MIN(first, i);
    }
    return first;
}

// tsvstat's groups are its first columns.
static const char *list_groups(Buffer *list, const Sheet *sheet)
{
    for (int column = 0; column < sheet_column(sheet, TEXT("count")); column++)
        buffer_printf(list, "%s ", sheet->names.items[column].data);
    return buffer_string(list);
}

static void choose_measure(Plot *plot, const char *typed)
{
    const Sheet *sheet = plot->sheet;
    if (!plot->measure)
        fail("%s: the plot of this table has no measure to choose; leave -m out", sheet->file);
    int column = sheet_require(sheet, text_of(typed), "give -m one of those");
    plot->measure = sheet->names.items[column].data;
    if (plot->draw != plot_lines)
        plot->draw = plot_bars;
}

void plot_any(Script *script, const Sheet *sheet, const char *measure)
{
    size_t i = find_plot(sheet);
    if (i == COUNT_OF(plots))
        fail("%s: there is no plot for these columns; give the table of a summary such as railsum, "
             "janksum -f or stacksum -v folded",
             sheet->file);
    if (sheet->row_count == 0)
        fail("%s: there is no row to plot; check the table, and any -w", sheet->file);
    Plot plot = {plots[i].draw, plots[i].label, plots[i].measure, .sheet = sheet};
    Buffer groups = {0};
    if (plot.measure && !plot.label)
        plot.label = list_groups(&groups, sheet);
    if (plot.draw == plot_bars && !plots[i].has_events && sheet_has(sheet, "ts"))
        plot.draw = plot_lines;
    if (measure)
        choose_measure(&plot, measure);
    plot.draw(script, &plot);
    buffer_free(&groups);
}
