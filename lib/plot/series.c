#include "plot/series.h"

#include <math.h>

enum { HEIGHT = 190 };

static const int colours[SERIES_MOST] = {SCRIPT_BLUE, 0xe8913a, 0x4fa37a, 0xb5609e,
                                         0x62b6d9,    0xd9c04a, 0x8a6b55, 0xb8c0ca};

typedef struct {
    uint32_t name;
    double size;
} SeriesSize;

static int largest_first(const void *left, const void *right)
{
    const SeriesSize *a = left;
    const SeriesSize *b = right;
    return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a->name, b->name);
}

static void fill_key(TimeSeries *series, const Plot *plot, bool has_others)
{
    ARRAY(SeriesSize) sizes = {0};
    for (size_t row = 0; row < plot->sheet->row_count; row++) {
        uint32_t name = intern_add(&series->names, labels_of_row(&series->labels, row));
        SeriesSize *entry = ARRAY_AT(&sizes, name);
        double value = fmax(fabs(sheet_number(plot->sheet, row, plot->measure)), 0);
        *entry = (SeriesSize){name, has_others ? entry->size + value : fmax(entry->size, value)};
    }
    ARRAY_SORT(&sizes, largest_first);
    series->count = MIN(sizes.count, SERIES_MOST);
    for (size_t i = 0; i < sizes.count; i++)
        *ARRAY_AT(&series->rank_of_name, sizes.items[i].name) =
            has_others ? MIN(i, SERIES_OTHERS) : i;
    for (size_t i = 0; i < series->count; i++)
        series->key[i] = (KeyEntry){intern_text(&series->names, sizes.items[i].name), colours[i]};
    if (has_others && sizes.count > SERIES_MOST)
        series->key[SERIES_OTHERS].name = TEXT("others");
    free(sizes.items);
}

TimeSeries series_find(const Plot *plot, bool has_others)
{
    TimeSeries series = {.sheet = plot->sheet, .start_ns = INFINITY};
    double end_ns = -INFINITY;
    for (size_t row = 0; row < plot->sheet->row_count; row++) {
        series.start_ns = fmin(series.start_ns, sheet_required_number(plot->sheet, row, "ts"));
        end_ns = fmax(end_ns, sheet_required_number(plot->sheet, row, "ts"));
    }
    series.seconds = fmax((end_ns - series.start_ns) / 1e9, 1e-3);
    if (plot->label) {
        series.labels = labels_make(plot);
        fill_key(&series, plot, has_others);
    }
    return series;
}

size_t series_rank(TimeSeries *series, size_t row)
{
    return series->rank_of_name
        .items[intern_find(&series->names, labels_of_row(&series->labels, row))];
}

double series_seconds(const TimeSeries *series, size_t row)
{
    return (sheet_required_number(series->sheet, row, "ts") - series->start_ns) / 1e9;
}

size_t series_column(const TimeSeries *series, size_t row, size_t count)
{
    size_t column = (size_t)(series_seconds(series, row) / series->seconds * (double)count);
    return MIN(column, count - 1);
}

ScriptLayout series_layout(const TimeSeries *series, Text title)
{
    return (ScriptLayout){.title = title,
                          .key = series->key,
                          .key_count = series->count,
                          .right = series->seconds,
                          .top = NAN,
                          .height = HEIGHT,
                          .x_unit = " s",
                          .has_y_axis = true};
}

void series_end_item(Script *script, size_t entry)
{
    buffer_printf(&script->commands, " linecolor '#%06x'%s", (unsigned)colours[entry],
                  entry + 1 < script->layout.key_count ? ", " : "\n");
}

void series_free(TimeSeries *series)
{
    labels_free(&series->labels);
    intern_free(&series->names);
    free(series->rank_of_name.items);
}
