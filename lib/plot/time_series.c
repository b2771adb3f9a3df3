// Plots over the time of a run: power, frame times and stack depth.
#include <math.h>

#include "plot/series.h"

enum { POWER_STEPS = 160, AMBER = 0xe8b04a };

// An empty cell draws nothing.
static double height_at(const Sheet *sheet, size_t row, const char *column)
{
    return fmax(sheet_number(sheet, row, column), 0);
}

// One or more intervals, drawn as their mean.
typedef struct {
    double from_s, to_s, last_s, intervals;
    double mw[SERIES_MOST];
} PowerStep;

static void add_step(Buffer *out, const PowerStep *step, double at_s)
{
    double stacked = 0;
    buffer_printf(out, "%.6f 0", at_s);
    for (size_t i = 0; i < SERIES_MOST; i++) {
        stacked += step->mw[i] / step->intervals;
        buffer_printf(out, " %.3f", stacked);
    }
    buffer_append_char(out, '\n');
}

void plot_power(Script *script, const Plot *plot)
{
    const Sheet *sheet = plot->sheet;
    Buffer *out = &script->commands;
    TimeSeries series = series_find(&(Plot){NULL, "name", "avg_mw", .sheet = sheet}, true);
    PowerStep *steps = memory_zeroed(POWER_STEPS, sizeof *steps);
    double end_s = 1e-3;
    double latest_ts = -INFINITY;
    for (size_t row = 0; row < sheet->row_count; row++) {
        if (sheet_required_number(sheet, row, "ts") < latest_ts)
            sheet_fail(sheet, row, "this row is earlier than the one before; sort the rows by ts");
        latest_ts = sheet_required_number(sheet, row, "ts");
        PowerStep *step = &steps[series_column(&series, row, POWER_STEPS)];
        double at_s = series_seconds(&series, row);
        if (step->intervals == 0)
            step->from_s = at_s;
        step->intervals += step->intervals == 0 || at_s != step->last_s;
        step->last_s = at_s;
        step->to_s = fmax(step->to_s, at_s + height_at(sheet, row, "seconds"));
        step->mw[series_rank(&series, row)] += height_at(sheet, row, "avg_mw");
        end_s = fmax(end_s, step->to_s);
    }
    ScriptLayout layout = series_layout(&series, TEXT("Power, in mW"));
    layout.right = end_s;
    script_begin(script, &layout);
    buffer_append(out, TEXT("$power << END\n"));
    for (const PowerStep *step = steps; step < steps + POWER_STEPS; step++)
        if (step->intervals > 0) {
            add_step(out, step, step->from_s);
            add_step(out, step, step->to_s);
        }
    buffer_append(out, TEXT("END\nplot "));
    for (size_t i = 0; i < series.count; i++) {
        buffer_printf(out, "$power using 1:%zu:%zu with filledcurves", i + 2, i + 3);
        series_end_item(script, i);
    }
    free(steps);
    series_free(&series);
}

typedef enum { NO_FRAME, ON_TIME, SHOWN_LATE, OVER_BUDGET } Lateness;

typedef struct {
    double at_s, ms, budget_ms;
    Lateness lateness;
} FrameBar;

// A frame that started late may be short and still miss, so its time counts from when it was due.
static FrameBar frame_at(const TimeSeries *series, size_t row)
{
    const Sheet *sheet = series->sheet;
    FrameBar frame = {.at_s = series_seconds(series, row),
                      .budget_ms = height_at(sheet, row, "budget_ms")};
    double ms = sheet_number(sheet, row, "budget_ms") + sheet_number(sheet, row, "overrun_ms");
    frame.ms = isnan(ms) ? height_at(sheet, row, "dur_ms") : fmax(ms, 0);
    frame.lateness = height_at(sheet, row, "janky") == 0 ? ON_TIME
                     : frame.ms > frame.budget_ms        ? OVER_BUDGET
                                                         : SHOWN_LATE;
    return frame;
}

// Of the frames in a column, a late one is shown before any other, and then the longest.
void plot_frames(Script *script, const Plot *plot)
{
    const Sheet *sheet = plot->sheet;
    Buffer *out = &script->commands;
    const KeyEntry key[] = {[ON_TIME] = {TEXT("on time"), SCRIPT_LIGHT_BLUE},
                            [SHOWN_LATE] = {TEXT("shown late"), AMBER},
                            [OVER_BUDGET] = {TEXT("over budget"), SCRIPT_RED}};
    TimeSeries series = series_find(&(Plot){.sheet = sheet}, false);
    FrameBar *frames = memory_zeroed(SERIES_COLUMNS, sizeof *frames);
    for (size_t row = 0; row < sheet->row_count; row++) {
        FrameBar frame = frame_at(&series, row);
        FrameBar *shown = &frames[series_column(&series, row, SERIES_COLUMNS)];
        if (frame.lateness != shown->lateness ? frame.lateness > shown->lateness
                                              : frame.ms >= shown->ms)
            *shown = frame;
    }
    ScriptLayout layout =
        series_layout(&series, TEXT("Frame time, in ms; the dashed line is the budget"));
    layout.key = key + ON_TIME;
    layout.key_count = COUNT_OF(key) - ON_TIME;
    layout.left = -0.01 * series.seconds;
    layout.right = 1.01 * series.seconds;
    script_begin(script, &layout);
    buffer_append(out, TEXT("$frames << END\n"));
    for (const FrameBar *frame = frames; frame < frames + SERIES_COLUMNS; frame++)
        if (frame->lateness != NO_FRAME)
            buffer_printf(out, "%.6f %.3f %.3f %d\n", frame->at_s, frame->ms, frame->budget_ms,
                          (int)frame->lateness);
    buffer_append(out, TEXT("END\nplot "));
    for (int i = ON_TIME; i <= OVER_BUDGET; i++)
        buffer_printf(out,
                      "$frames using 1:($4 == %d ? $2 : 0) with impulses linewidth 2 "
                      "linecolor '#%06x', ",
                      i, (unsigned)key[i].colour);
    buffer_printf(out, "$frames using 1:3 with steps dashtype 2 linecolor '#%06x'\n",
                  (unsigned)SCRIPT_BLACK);
    free(frames);
}

// Of the samples in a column, the deepest is shown.
void plot_depth(Script *script, const Plot *plot)
{
    const Sheet *sheet = plot->sheet;
    Buffer *out = &script->commands;
    TimeSeries series = series_find(&(Plot){NULL, "thread", "depth", .sheet = sheet}, true);
    struct {
        double depth;
        size_t series;
    } deepest[SERIES_COLUMNS] = {0};
    for (size_t row = 0; row < sheet->row_count; row++) {
        size_t column = series_column(&series, row, SERIES_COLUMNS);
        if (height_at(sheet, row, "depth") > deepest[column].depth) {
            deepest[column].depth = height_at(sheet, row, "depth");
            deepest[column].series = series_rank(&series, row);
        }
    }
    ScriptLayout layout = series_layout(&series, TEXT("Stack depth, in frames"));
    script_begin(script, &layout);
    buffer_append(out, TEXT("$depth << END\n"));
    for (size_t i = 0; i < SERIES_COLUMNS; i++)
        buffer_printf(out, "%.7f %.0f %zu\n",
                      series.seconds * ((double)i + 0.5) / (double)SERIES_COLUMNS, deepest[i].depth,
                      deepest[i].series);
    buffer_append(out, TEXT("END\nplot "));
    for (size_t i = 0; i < series.count; i++) {
        buffer_printf(out, "$depth using 1:($3 == %zu ? $2 : NaN) with impulses linewidth 2", i);
        series_end_item(script, i);
    }
    series_free(&series);
}
