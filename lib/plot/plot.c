#include "plot/plot.h"

#include <math.h>

static void plot_history(Buffer *script, const Sheet *sheet)
{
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
    plot_trend(script, &points, false);
    free(points.items);
}

static void plot_slices(Buffer *script, const Sheet *sheet)
{
    plot_timeline(script, sheet, NAN);
}

void plot_any(Buffer *script, const Sheet *sheet)
{
    // The first whose columns are there is the one. Those without a function are bars.
    static const struct {
        const char *columns;
        void (*plot)(Buffer *script, const Sheet *sheet);
        const char *label, *measure;
    } plots[] = {
        {"build measure value", .plot = plot_history},
        {"name avg_mw seconds ts", .plot = plot_power},
        {"ts dur_ms budget_ms janky", .plot = plot_frames},
        {"ts dur thread depth slice", .plot = plot_slices},
        {"ts thread depth", .plot = plot_depth},
        {"stack weight", .plot = plot_flame},
        {"name avg_mw", NULL, "slice name", "avg_mw"},
        {"process avg_mw", NULL, "package process thread", "avg_mw"},
        {"name state time_ms", NULL, "name cpu state", "time_ms"},
        {"process jank_pct", NULL, "process", "jank_pct"},
        {"cause overrun_ms", NULL, "frame cause slice", "overrun_ms"},
        {"package ttid_ms", NULL, "package type", "ttid_ms"},
        {"counter mean", NULL, "counter", "mean"},
        {"symbol self_pct", NULL, "symbol line addr", "self_pct"},
    };
    for (size_t i = 0; i < COUNT_OF(plots); i++) {
        if (!sheet_has(sheet, plots[i].columns))
            continue;
        if (sheet->row_count == 0)
            fail("%s: there is no row to plot; check the table, and any -w", sheet->file);
        if (plots[i].plot)
            plots[i].plot(script, sheet);
        else if (sheet_has(sheet, "ts") && !sheet_has(sheet, "frame") && !sheet_has(sheet, "type"))
            fail("%s: of the tables by interval, only railsum's has a plot; leave --every out",
                 sheet->file);
        else
            plot_bars(script, sheet, plots[i].label, plots[i].measure);
        return;
    }
    fail("%s: there is no plot for these columns; give the table of a summary such as railsum, "
         "janksum -f or stacksum -v folded",
         sheet->file);
}
