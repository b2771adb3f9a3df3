#include "gpu/gpuagg.h"

#include "base/map.h"
#include "base/stats.h"
#include "base/thread_pool.h"
#include "gpu/catalog.h"
#include "tsv/writer.h"

// Instruments records nine decimals, and a double is good for fifteen digits.
enum { MAX_DECIMALS = 9 };
#define LARGEST_WITH_MAX_DECIMALS 1e6

// Sums of such values, each times a duration, stay finite.
#define LARGEST_VALUE 1e100

// Fewer are sorted sooner than another core is woken.
enum { LEAST_VALUES_OF_JOB = 2000 };

// One counter in one interval.
typedef struct {
    uint32_t counter;
    int64_t ts;
    Samples values;
    Sum value_ns, ns; // over the values that have a duration
    // Once all rows are read.
    Text name, unit, gpu;
    int64_t id;
    double mean;
} GpuSummary;

typedef struct {
    Source *source;
    int64_t every_ns;
    Catalog catalog;
    Map intervals, summary_numbers;
    ARRAY(GpuSummary) summaries;
} Aggregate;

// Rows need not be in order.
static GpuSummary *summary_of_row(Aggregate *sum, const Row *row)
{
    uint32_t counter = catalog_find_row(&sum->catalog);
    uint32_t number = counter;
    int64_t ts = 0;
    if (sum->every_ns) {
        ts = range_interval_ts(row->ts, source_origin_ts(sum->source), sum->every_ns);
        uint32_t interval = map_number(&sum->intervals, (uint64_t)ts);
        number = map_number(&sum->summary_numbers, map_pair(interval, counter));
    }
    if (number == sum->summaries.count)
        ARRAY_PUSH(&sum->summaries, (GpuSummary){.counter = counter, .ts = ts});
    return &sum->summaries.items[number];
}

static void add_row(Aggregate *sum, const Row *row)
{
    double value = row->value.real;
    if (fabs(value) > LARGEST_VALUE)
        source_fail(sum->source,
                    "this value is too large for a counter; correct it, or leave it empty");
    GpuSummary *summary = summary_of_row(sum, row);
    ARRAY_PUSH(&summary->values, value);
    if (row->dur > 0) {
        sum_add(&summary->value_ns, value * (double)row->dur);
        sum_add(&summary->ns, (double)row->dur);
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

// The values are added in the order of their rows, before they are sorted.
static void settle(void *job)
{
    GpuSummary *summary = job;
    Samples *values = &summary->values;
    double ns = sum_value(summary->ns);
    summary->mean =
        ns > 0 ? sum_value(summary->value_ns) / ns : stats_mean(values->items, values->count);
    stats_sort(values->items, values->count);
}

static void settle_all(Aggregate *sum)
{
    ThreadPool *pool = thread_pool_make(thread_pool_cores(), settle);
    for (size_t i = 0; i < sum->summaries.count; i++) {
        if (thread_pool_load(pool) == THREAD_POOL_MAX_JOBS)
            thread_pool_take(pool);
        if (sum->summaries.items[i].values.count < LEAST_VALUES_OF_JOB)
            settle(&sum->summaries.items[i]);
        else
            thread_pool_submit(pool, &sum->summaries.items[i]);
    }
    while (thread_pool_take(pool))
        continue;
    thread_pool_free(pool);
}

static void write_summary(GpuSummary *summary, bool has_ts)
{
    static const double percents[] = {100, 0, 50, 90, 99};
    double *values = summary->values.items;
    size_t count = summary->values.count;
    tsv_put_cell(summary->name);
    tsv_put_uint(count);
    put_figure(summary->mean);
    for (size_t i = 0; i < COUNT_OF(percents); i++)
        put_figure(stats_percentile(values, count, percents[i]));
    tsv_put_cell(summary->unit);
    tsv_put_int_or_none(summary->id);
    tsv_put_cell(summary->gpu);
    if (has_ts)
        tsv_put_int(summary->ts);
    tsv_end_row();
}

// The size of a GPU's name comes first, so that numbers go by their value.
static int compare_summaries(const void *first, const void *second)
{
    const GpuSummary *a = first;
    const GpuSummary *b = second;
    return FIRST_ORDER(COMPARE(a->ts, b->ts), COMPARE(a->gpu.size, b->gpu.size),
                       text_compare(a->gpu, b->gpu), COMPARE(a->id, b->id),
                       text_compare(a->name, b->name), COMPARE(a->counter, b->counter));
}

static void write_summaries(Aggregate *sum)
{
    for (size_t i = 0; i < sum->summaries.count; i++) {
        GpuSummary *summary = &sum->summaries.items[i];
        const GpuCounter *counter = &sum->catalog.all.items[summary->counter];
        summary->name = source_text(sum->source, counter->name);
        summary->unit = source_text(sum->source, counter->unit);
        summary->gpu = source_text(sum->source, counter->key.gpu);
        summary->id = counter->key.id;
    }
    settle_all(sum);
    ARRAY_SORT(&sum->summaries, compare_summaries);
    tsv_write_header(sum->every_ns ? GPUAGG_COLUMNS " ts" : GPUAGG_COLUMNS);
    for (size_t i = 0; i < sum->summaries.count; i++) {
        write_summary(&sum->summaries.items[i], sum->every_ns != 0);
        free(sum->summaries.items[i].values.items);
    }
}

static void start(Source *source, bool needs_times)
{
    const char *remedy = "give it the table gpu-counter-value or metal-gpu-counter-intervals, or "
                         "a trace";
    source_require(source, "value", remedy);
    if (!source_has(source, COLUMN_NAME))
        source_require(source, "id", remedy);
    if (needs_times)
        source_require(source, "ts", "--every needs it");
    uint64_t used = kinds_columns(ONLY(GPU) | ONLY(META)) | COLUMN_BIT(AFFECTS);
    source_start(source, (Request){.kinds = ONLY(GPU) | (needs_times ? ONLY(META) : 0),
                                   .unchecked = ALL_KINDS,
                                   .only_kind = KIND_GPU,
                                   .allows_no_ts = !needs_times,
                                   .ignored = ~used | (needs_times ? 0 : COLUMN_BIT(TS))});
}

void gpuagg_run(Source *source, Source *info, int64_t every_ns)
{
    Aggregate sum = {.source = source, .every_ns = every_ns, .catalog = {.source = source}};
    start(source, every_ns != 0);
    if (info)
        catalog_read_info(&sum.catalog, info);
    for (const Row *row; (row = source_next(source));)
        if (row->kind == KIND_GPU && !isnan(row->value.real))
            add_row(&sum, row);
    if (sum.summaries.count == 0)
        fail("%s: there are no GPU counter values; %s", source->name,
             source_has(source, COLUMN_KIND)
                 ? "record with the data source gpu.counters, and keep gpu among the kinds of -k"
                 : "record on a device with Metal System Trace, and choose a Counter Set in the "
                   "recording options of Metal Application");
    catalog_name(&sum.catalog);
    write_summaries(&sum);
    catalog_free(&sum.catalog);
    map_free(&sum.intervals);
    map_free(&sum.summary_numbers);
    free(sum.summaries.items);
}
