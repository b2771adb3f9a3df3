#include "gpu/gpuagg.h"

#include "base/map.h"
#include "base/stats.h"
#include "gpu/catalog.h"
#include "tsv/number.h"
#include "tsv/writer.h"

// Instruments records nine decimals, and a double is good for fifteen digits.
enum { MAX_DECIMALS = 9 };
#define LARGEST_WITH_MAX_DECIMALS 1e6

// Sums of such values, each times a duration, stay finite.
#define LARGEST_VALUE 1e100

// One counter in one interval.
typedef struct {
    uint32_t counter_number;
    const Counter *counter; // once all rows are read
    int64_t ts;
    Samples values;
    Sum value_ns, ns; // over the values that have a duration
} Series;

typedef struct {
    TsvReader *table;
    int64_t every_ns, first_ts;
    int ts, dur, value; // columns
    Catalog catalog;
    Map intervals, series_numbers;
    ARRAY(Series) series;
} Aggregate;

// Intervals count from the first row, and rows need not be in order.
static int64_t interval_of_row(Aggregate *sum)
{
    int64_t ts = tsv_int(sum->table, sum->ts);
    if (sum->series.count == 0)
        sum->first_ts = ts;
    __int128_t into = ((__int128_t)ts - sum->first_ts) % sum->every_ns;
    __int128_t start = ts - (into < 0 ? into + sum->every_ns : into);
    return (int64_t)MAX(start, INT64_MIN);
}

static Series *series_of_row(Aggregate *sum)
{
    uint32_t counter = catalog_find_row(&sum->catalog);
    uint32_t number = counter;
    int64_t ts = 0;
    if (sum->every_ns) {
        ts = interval_of_row(sum);
        uint32_t interval = map_number(&sum->intervals, (uint64_t)ts);
        number = map_number(&sum->series_numbers, map_pair(interval, counter));
    }
    if (number == sum->series.count)
        ARRAY_PUSH(&sum->series, (Series){.counter_number = counter, .ts = ts});
    return &sum->series.items[number];
}

static void read_row(Aggregate *sum)
{
    double value = tsv_number(sum->table, sum->value);
    if (isnan(value))
        return;
    if (fabs(value) > LARGEST_VALUE)
        tsv_fail(sum->table,
                 "this value is too large for a counter; correct it, or leave it empty");
    Series *series = series_of_row(sum);
    ARRAY_PUSH(&series->values, value);
    int64_t dur = tsv_int_or(sum->table, sum->dur, 0);
    if (dur < 0)
        tsv_fail(sum->table, "this row's duration is negative; correct it, or leave it empty");
    if (dur > 0) {
        sum_add(&series->value_ns, value * (double)dur);
        sum_add(&series->ns, (double)dur);
    }
}

static void put_figure(double value)
{
    int decimals = MAX_DECIMALS;
    double limit = LARGEST_WITH_MAX_DECIMALS;
    while (decimals > 0 && fabs(value) >= limit) {
        decimals--;
        limit *= 10;
    }
    tsv_put_fixed(value, decimals);
}

static void write_series(Series *series, bool has_ts)
{
    static const double percents[] = {100, 0, 50, 90, 99};
    double *values = series->values.items;
    size_t count = series->values.count;
    double ns = sum_value(series->ns);
    tsv_put_cell(series->counter->name);
    tsv_put_uint(count);
    put_figure(ns > 0 ? sum_value(series->value_ns) / ns : stats_mean(values, count));
    stats_sort(values, count);
    for (size_t i = 0; i < COUNT_OF(percents); i++)
        put_figure(stats_percentile(values, count, percents[i]));
    tsv_put_cell(series->counter->unit);
    if (series->counter->id == COUNTER_NO_ID)
        tsv_put_empty();
    else
        tsv_put_int(series->counter->id);
    tsv_put_cell(series->counter->gpu);
    if (has_ts)
        tsv_put_int(series->ts);
    tsv_end_row();
}

static int compare_series(const void *first, const void *second)
{
    const Series *a = first;
    const Series *b = second;
    int order = a->ts != b->ts ? COMPARE(a->ts, b->ts) : catalog_compare(a->counter, b->counter);
    return order ? order : COMPARE(a->counter_number, b->counter_number);
}

static void write_summary(Aggregate *sum)
{
    for (size_t i = 0; i < sum->series.count; i++)
        sum->series.items[i].counter = &sum->catalog.all.items[sum->series.items[i].counter_number];
    ARRAY_SORT(&sum->series, compare_series);
    tsv_write_header(sum->every_ns ? GPUAGG_COLUMNS " ts" : GPUAGG_COLUMNS);
    for (size_t i = 0; i < sum->series.count; i++) {
        write_series(&sum->series.items[i], sum->every_ns != 0);
        free(sum->series.items[i].values.items);
    }
}

static void find_columns(Aggregate *sum)
{
    const char *remedy = "give it what xct2tsv makes of the table gpu-counter-value or "
                         "metal-gpu-counter-intervals, or the gpu rows of pftrace2tsv";
    const TsvReader *table = sum->table;
    const CounterColumns *column = &sum->catalog.column;
    sum->value = tsv_require(table, "value", remedy);
    if (column->id == TSV_ABSENT && column->name == TSV_ABSENT)
        tsv_require(table, "counter_id", remedy);
    sum->ts = sum->every_ns ? tsv_require(table, "ts", "--every needs it") : TSV_ABSENT;
    sum->dur = tsv_column(table, "dur");
    if (sum->dur == TSV_ABSENT)
        sum->dur = tsv_column(table, "duration");
}

static _Noreturn void fail_no_values(const TsvReader *table)
{
    fail("%s: the table has no GPU counter values; %s", tsv_file_name(table),
         tsv_column(table, "kind") != TSV_ABSENT
             ? "record with the data source gpu.counters, and keep gpu among the kinds of -k"
             : "record on a device with Metal System Trace, and choose a Counter Set in the "
               "recording options of Metal Application");
}

static int kind_of(void *context, Text kind)
{
    (void)context;
    return text_is(kind, "gpu") ? 0 : TSV_SKIP;
}

void gpuagg_run(TsvReader *table, GpuaggOptions options)
{

    Aggregate sum = {.table = table, .every_ns = options.every_ns, .catalog = catalog_make(table)};
    find_columns(&sum);
    Catalog info = options.info_path ? catalog_read_info(options.info_path) : (Catalog){0};
    tsv_take_kinds(table, kind_of, NULL);
    while (tsv_next(table))
        read_row(&sum);
    if (sum.series.count == 0)
        fail_no_values(table);
    catalog_name(&sum.catalog, options.info_path ? &info : NULL);
    write_summary(&sum);
    catalog_free(&info);
    catalog_free(&sum.catalog);
    map_free(&sum.intervals);
    map_free(&sum.series_numbers);
    free(sum.series.items);
}
