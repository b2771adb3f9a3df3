// Counters, and summaries by interval, as lines over time.
#include <math.h>

#include "plot/series.h"

// The rows of one line that share a column. Keeping both extremes keeps every spike.
typedef struct {
    bool has_rows;
    double first_s, last_s;
    double least, most, last;
} LineColumn;

typedef LineColumn Line[SERIES_COLUMNS];

static void add_value(LineColumn *column, double at_s, double value)
{
    if (!column->has_rows)
        *column = (LineColumn){true, at_s, at_s, value, value, value};
    if (at_s >= column->last_s)
        column->last = value;
    column->first_s = fmin(column->first_s, at_s);
    column->last_s = fmax(column->last_s, at_s);
    column->least = fmin(column->least, value);
    column->most = fmax(column->most, value);
}

static ReadableUnit shared_unit(const Plot *plot)
{
    ReadableUnit unit = labels_unit(plot, 0);
    for (size_t row = 1; row < plot->sheet->row_count; row++)
        if (!text_equal(labels_unit(plot, row).name, unit.name))
            sheet_fail(plot->sheet, row,
                       "the lines of a plot have one unit; choose it, as in -w 'unit=%.*s', or "
                       "choose by name",
                       TEXT_ARGS(sheet_text(plot->sheet, row, "unit")));
    return unit;
}

static void add_line(Script *script, const LineColumn *columns, size_t entry, double divisor,
                     bool holds)
{
    Buffer *out = &script->commands;
    const LineColumn *last = NULL;
    buffer_printf(out, "$line%zu << END\n", entry);
    for (const LineColumn *column = columns; column < columns + SERIES_COLUMNS; column++) {
        if (!column->has_rows)
            continue;
        if (column->least < column->most)
            buffer_printf(out, "%.6f %.9g\n%.6f %.9g\n", column->first_s, column->least / divisor,
                          column->first_s, column->most / divisor);
        buffer_printf(out, "%.6f %.9g\n", column->first_s, column->last / divisor);
        last = column;
    }
    if (holds && last)
        buffer_printf(out, "%.6f %.9g\n", script->layout.right, last->last / divisor);
    buffer_append(out, last ? TEXT("END\n") : TEXT("0 NaN\nEND\n"));
}

void plot_lines(Script *script, const Plot *plot)
{
    TimeSeries series = series_find(plot, false);
    ReadableUnit unit = shared_unit(plot);
    Line *lines = memory_zeroed(SERIES_MOST, sizeof *lines);
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t row = 0; row < plot->sheet->row_count; row++) {
        size_t rank = series_rank(&series, row);
        if (rank >= SERIES_MOST || sheet_text(plot->sheet, row, plot->measure).size == 0)
            continue;
        double value = sheet_required_number(plot->sheet, row, plot->measure);
        add_value(&lines[rank][series_column(&series, row, SERIES_COLUMNS)],
                  series_seconds(&series, row), value);
        least = fmin(least, value);
        most = fmax(most, value);
    }
    if (least > most)
        fail("%s: the column %s is empty, so there is nothing to plot", plot->sheet->file,
             plot->measure);

    Buffer title = {0};
    Buffer note = {0};
    buffer_append(&title, buffer_text(&series.labels.title));
    if (unit.name.size > 0)
        buffer_printf(&title, ", in %s", unit.name.data);
    // The y axis has room for five digits.
    int exponent = 3 * (int)fmax(floor((log10(fmax(most, -least) / unit.divisor) - 2) / 3), 0);
    if (exponent > 0)
        buffer_printf(&title, " (× 1e%d)", exponent);
    double divisor = unit.divisor * pow(10, exponent);
    if (intern_count(&series.names) > SERIES_MOST)
        buffer_printf(&note, "The %d highest of %zu lines", SERIES_MOST,
                      intern_count(&series.names));

    ScriptLayout layout = series_layout(&series, buffer_text(&title));
    layout.note = buffer_text(&note);
    layout.right *= 1.03; // so that the last value shows
    layout.bottom = fmin(least, 0) / divisor * 1.05;
    layout.top = most > 0 || least < 0 ? fmax(most, 0) / divisor * 1.05 : 1;
    if (series.count == 1 && series.key[0].name.size == 0)
        layout.key_count = 0;
    // A counter's value holds until the next. An interval without a row has no value.
    bool holds = strcmp(plot->measure, "value") == 0;
    script_begin(script, &layout);
    for (size_t i = 0; i < series.count; i++)
        add_line(script, lines[i], i, divisor, holds);
    buffer_append(&script->commands, TEXT("plot "));
    for (size_t i = 0; i < series.count; i++) {
        buffer_printf(&script->commands, "$line%zu with %s linewidth 1.5", i,
                      holds ? "steps" : "linespoints pointtype 7 pointsize 0.4");
        series_end_item(script, i);
    }
    buffer_free(&title);
    buffer_free(&note);
    series_free(&series);
    free(lines);
}
