// Plots over the time of a run: power, frame times and stack depth. Rows are gathered into a
// fixed number of columns, so a long trace gives no larger a plot than a short one.
#include <math.h>

#include "plot/plot.h"

enum { HEIGHT = 260, COLUMNS = 400, POWER_STEPS = 160, KEY_LETTERS = 24 };

static const int colours[] = {SCRIPT_BLUE, 0xe8913a, 0x4fa37a, 0xb5609e,
                              0x62b6d9,    0xd9c04a, 0x8a6b55, 0xb8c0ca};
enum { MAX_SERIES = COUNT_OF(colours), OTHERS = MAX_SERIES - 1 };
enum { LIGHT_BLUE = 0x8fb3dc, AMBER = 0xe8b04a };

typedef struct {
    double start_ns, seconds;
} PlotSpan;

static PlotSpan span_of(const Sheet *sheet)
{
    double start_ns = INFINITY;
    double end_ns = -INFINITY;
    for (size_t row = 0; row < sheet->row_count; row++) {
        start_ns = fmin(start_ns, sheet_required_number(sheet, row, "ts"));
        end_ns = fmax(end_ns, sheet_required_number(sheet, row, "ts"));
    }
    return (PlotSpan){start_ns, fmax((end_ns - start_ns) / 1e9, 1e-3)};
}

static double seconds_at(PlotSpan span, const Sheet *sheet, size_t row)
{
    return (sheet_required_number(sheet, row, "ts") - span.start_ns) / 1e9;
}

static size_t column_at(PlotSpan span, const Sheet *sheet, size_t row, size_t count)
{
    size_t column = (size_t)(seconds_at(span, sheet, row) / span.seconds * (double)count);
    return MIN(column, count - 1);
}

// An empty cell draws nothing.
static double height_at(const Sheet *sheet, size_t row, const char *column)
{
    return fmax(sheet_number(sheet, row, column), 0);
}

static void begin(Buffer *script, const char *y_label, double from_s, double to_s)
{
    script_begin(script, SCRIPT_WIDTH, HEIGHT);
    buffer_printf(script,
                  "set xlabel 'seconds'\nset ylabel '%s'\nset xrange [%.6f:%.6f]\n"
                  "set yrange [0:1<*]\nset rmargin 2\n",
                  y_label, from_s, to_s);
}

// The texts of a column that get a colour of their own: those with the largest sums.
typedef struct {
    Text names[MAX_SERIES];
    size_t count;
} Legend;

typedef struct {
    Text name;
    double sum;
} LegendEntry;

static int largest_first(const void *left, const void *right)
{
    const LegendEntry *a = left;
    const LegendEntry *b = right;
    return a->sum != b->sum ? COMPARE(b->sum, a->sum) : text_compare(a->name, b->name);
}

static Legend legend_of(const Sheet *sheet, const char *column, const char *measure)
{
    Intern names = {0};
    ARRAY(LegendEntry) totals = {0};
    for (size_t row = 0; row < sheet->row_count; row++) {
        uint32_t id = intern_add(&names, sheet_text(sheet, row, column));
        LegendEntry *total = ARRAY_AT(&totals, id);
        total->name = sheet_text(sheet, row, column);
        total->sum += height_at(sheet, row, measure);
    }
    ARRAY_SORT(&totals, largest_first);
    Legend legend = {.count = MIN(totals.count, MAX_SERIES)};
    for (size_t i = 0; i < legend.count; i++)
        legend.names[i] = totals.items[i].name;
    if (totals.count > MAX_SERIES)
        legend.names[OTHERS] = TEXT("others");
    intern_free(&names);
    free(totals.items);
    return legend;
}

static size_t series_of(const Legend *legend, Text name)
{
    size_t series = 0;
    while (series < OTHERS && !text_equal(legend->names[series], name))
        series++;
    return series;
}

static void end_series(Buffer *script, const Legend *legend, size_t series)
{
    Text name = legend->names[series];
    buffer_printf(script, " linecolor '#%06x' title ", (unsigned)colours[series]);
    script_text(script, name.size > 0 ? name : TEXT("(no name)"), KEY_LETTERS);
    buffer_append(script, series + 1 < legend->count ? TEXT(", ") : TEXT("\n"));
}

// One or more intervals, drawn as their mean.
typedef struct {
    double from_s, to_s, last_s, intervals;
    double mw[MAX_SERIES];
} PowerStep;

static void add_step(Buffer *script, const PowerStep *step, double at_s)
{
    double stacked = 0;
    buffer_printf(script, "%.6f 0", at_s);
    for (size_t i = 0; i < MAX_SERIES; i++) {
        stacked += step->mw[i] / step->intervals;
        buffer_printf(script, " %.3f", stacked);
    }
    buffer_append_char(script, '\n');
}

void plot_power(Buffer *script, const Sheet *sheet)
{
    PlotSpan span = span_of(sheet);
    Legend legend = legend_of(sheet, "name", "avg_mw");
    PowerStep *steps = memory_zeroed(POWER_STEPS, sizeof *steps);
    double end_s = 1e-3;
    double latest_ts = -INFINITY;
    for (size_t row = 0; row < sheet->row_count; row++) {
        if (sheet_required_number(sheet, row, "ts") < latest_ts)
            sheet_fail(sheet, row, "this row is earlier than the one before; sort the rows by ts");
        latest_ts = sheet_required_number(sheet, row, "ts");
        PowerStep *step = &steps[column_at(span, sheet, row, POWER_STEPS)];
        double at_s = seconds_at(span, sheet, row);
        if (step->intervals == 0)
            step->from_s = at_s;
        step->intervals += step->intervals == 0 || at_s != step->last_s;
        step->last_s = at_s;
        step->to_s = fmax(step->to_s, at_s + height_at(sheet, row, "seconds"));
        step->mw[series_of(&legend, sheet_text(sheet, row, "name"))] +=
            height_at(sheet, row, "avg_mw");
        end_s = fmax(end_s, step->to_s);
    }
    begin(script, "mW", 0, end_s);
    buffer_append(script, TEXT("$power << END\n"));
    for (const PowerStep *step = steps; step < steps + POWER_STEPS; step++)
        if (step->intervals > 0) {
            add_step(script, step, step->from_s);
            add_step(script, step, step->to_s);
        }
    buffer_append(script, TEXT("END\nplot "));
    for (size_t i = 0; i < legend.count; i++) {
        buffer_printf(script, "$power using 1:%zu:%zu with filledcurves", i + 2, i + 3);
        end_series(script, &legend, i);
    }
    free(steps);
}

typedef enum { NO_FRAME, ON_TIME, SHOWN_LATE, OVER_BUDGET } Lateness;

typedef struct {
    double at_s, ms, budget_ms;
    Lateness lateness;
} FrameBar;

// A frame that started late may be short and still miss, so its time counts from when it was due.
static FrameBar frame_at(PlotSpan span, const Sheet *sheet, size_t row)
{
    FrameBar frame = {.at_s = seconds_at(span, sheet, row),
                      .budget_ms = height_at(sheet, row, "budget_ms")};
    double ms = sheet_number(sheet, row, "budget_ms") + sheet_number(sheet, row, "overrun_ms");
    frame.ms = isnan(ms) ? height_at(sheet, row, "dur_ms") : fmax(ms, 0);
    frame.lateness = height_at(sheet, row, "janky") == 0 ? ON_TIME
                     : frame.ms > frame.budget_ms        ? OVER_BUDGET
                                                         : SHOWN_LATE;
    return frame;
}

// Of the frames in a column, a late one is shown before any other, and then the longest.
void plot_frames(Buffer *script, const Sheet *sheet)
{
    static const struct {
        const char *title;
        unsigned colour;
    } keys[] = {[ON_TIME] = {"on time", LIGHT_BLUE},
                [SHOWN_LATE] = {"shown late", AMBER},
                [OVER_BUDGET] = {"over budget", SCRIPT_RED}};
    PlotSpan span = span_of(sheet);
    FrameBar *frames = memory_zeroed(COLUMNS, sizeof *frames);
    for (size_t row = 0; row < sheet->row_count; row++) {
        FrameBar frame = frame_at(span, sheet, row);
        FrameBar *shown = &frames[column_at(span, sheet, row, COLUMNS)];
        if (frame.lateness != shown->lateness ? frame.lateness > shown->lateness
                                              : frame.ms >= shown->ms)
            *shown = frame;
    }
    begin(script, "frame time, ms", -0.01 * span.seconds, 1.01 * span.seconds);
    buffer_append(script, TEXT("$frames << END\n"));
    for (const FrameBar *frame = frames; frame < frames + COLUMNS; frame++)
        if (frame->lateness != NO_FRAME)
            buffer_printf(script, "%.6f %.3f %.3f %d\n", frame->at_s, frame->ms, frame->budget_ms,
                          (int)frame->lateness);
    buffer_append(script, TEXT("END\nplot "));
    for (int i = ON_TIME; i <= OVER_BUDGET; i++)
        buffer_printf(script,
                      "$frames using 1:($4 == %d ? $2 : 0) with impulses linewidth 2 "
                      "linecolor '#%06x' title '%s', ",
                      i, keys[i].colour, keys[i].title);
    buffer_printf(script,
                  "$frames using 1:3 with steps dashtype 2 linecolor '#%06x' title 'budget'\n",
                  (unsigned)SCRIPT_BLACK);
    free(frames);
}

// Of the samples in a column, the deepest is shown.
void plot_depth(Buffer *script, const Sheet *sheet)
{
    PlotSpan span = span_of(sheet);
    Legend legend = legend_of(sheet, "thread", "depth");
    struct {
        double depth;
        size_t series;
    } deepest[COLUMNS] = {0};
    for (size_t row = 0; row < sheet->row_count; row++) {
        size_t column = column_at(span, sheet, row, COLUMNS);
        if (height_at(sheet, row, "depth") > deepest[column].depth) {
            deepest[column].depth = height_at(sheet, row, "depth");
            deepest[column].series = series_of(&legend, sheet_text(sheet, row, "thread"));
        }
    }
    begin(script, "stack depth", 0, span.seconds);
    buffer_append(script, TEXT("$depth << END\n"));
    for (size_t i = 0; i < COLUMNS; i++)
        buffer_printf(script, "%.7f %.0f %zu\n", span.seconds * ((double)i + 0.5) / (double)COLUMNS,
                      deepest[i].depth, deepest[i].series);
    buffer_append(script, TEXT("END\nplot "));
    for (size_t i = 0; i < legend.count; i++) {
        buffer_printf(script, "$depth using 1:($3 == %zu ? $2 : NaN) with impulses linewidth 2", i);
        end_series(script, &legend, i);
    }
}
