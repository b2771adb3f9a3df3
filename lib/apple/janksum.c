// janksum: the count and the rate of hitches.
#include "apple/answers.h"
#include "apple/hitches.h"
#include "base/keyed.h"
#include "base/stats.h"
#include "tsv/writer.h"

typedef struct {
    struct {
        int64_t ts, pid;
    } key;
    Text process;
    int64_t count, skipped, longest_ns;
    double total_ns;
} HitchSum;

// The frames of a display belong to no process.
typedef struct {
    struct {
        int64_t ts;
    } key;
    Samples ns;
} LifetimeSum;

typedef struct {
    int64_t every_ns, duration_ns;
    bool has_lifetimes;
    KEYED(HitchSum) sums;
    KEYED(LifetimeSum) lifetimes;
} HitchTable;

static int64_t interval_ts(const HitchTable *table, int64_t ts)
{
    return table->every_ns ? range_interval_ts(ts, 0, table->every_ns) : 0;
}

static HitchSum *sum_of(HitchTable *table, int64_t ts, AppleProcess process)
{
    HitchSum first = {.key = {interval_ts(table, ts), process.pid}, .process = process.name};
    return KEYED_AT(&table->sums, &first);
}

static Samples *lifetimes_at(HitchTable *table, int64_t ts)
{
    LifetimeSum first = {.key = {interval_ts(table, ts)}};
    return &KEYED_AT(&table->lifetimes, &first)->ns;
}

static void add_up(HitchTable *table, const Hitches *hitches, AppleProcess app)
{
    for (size_t i = 0; i < hitches->list.count; i++) {
        const Hitch *hitch = &hitches->list.items[i];
        HitchSum *sum = sum_of(table, hitch->range.ts, hitch->process);
        sum->count++;
        sum->skipped += MIN(hitch_skipped(hitch), INT32_MAX);
        sum->total_ns += (double)range_ns(hitch->range);
        sum->longest_ns = MAX(sum->longest_ns, range_ns(hitch->range));
    }
    // A run, or an interval, that has frames and no hitch gets a row too.
    if (table->sums.count > 0)
        app = (AppleProcess){table->sums.items[0].key.pid, table->sums.items[0].process};
    else
        sum_of(table, 0, app);
    for (size_t i = 0; i < hitches->lifetimes.count; i++) {
        Range lifetime = hitches->lifetimes.items[i];
        Samples *ns = lifetimes_at(table, lifetime.ts);
        ARRAY_PUSH(ns, (double)range_ns(lifetime));
        sum_of(table, lifetime.ts, app);
    }
    for (size_t i = 0; i < table->lifetimes.count; i++)
        stats_sort(table->lifetimes.items[i].ns.items, table->lifetimes.items[i].ns.count);
}

static int worst_first(const void *left, const void *right)
{
    const HitchSum *a = left;
    const HitchSum *b = right;
    return FIRST_ORDER(COMPARE(a->key.ts, b->key.ts), COMPARE(b->total_ns, a->total_ns),
                       COMPARE(a->key.pid, b->key.pid));
}

static void put_empty(int count)
{
    while (count-- > 0)
        tsv_put_empty();
}

// The last interval ends with the run.
static int64_t length_ns(const HitchTable *table, int64_t ts)
{
    if (!table->every_ns)
        return table->duration_ns;
    return table->duration_ns > ts ? MIN(table->every_ns, table->duration_ns - ts)
                                   : table->every_ns;
}

static void put_sum(HitchTable *table, const HitchSum *sum)
{
    static const double percents[] = {50, 90, 95, 99, 100};
    const Samples *frames = lifetimes_at(table, sum->key.ts);
    tsv_put_cell(sum->process);
    tsv_put_int_or_none(sum->key.pid);
    tsv_put_fixed(table->has_lifetimes ? (double)frames->count : NAN, 0);
    tsv_put_int(sum->count);
    tsv_put_fixed(frames->count ? 100 * (double)sum->count / (double)frames->count : NAN, 2);
    put_empty(2);
    for (size_t i = 0; i < COUNT_OF(percents); i++)
        tsv_put_fixed(stats_percentile(frames->items, frames->count, percents[i]) / NS_PER_MS, 3);
    put_empty(2 * (int)COUNT_OF(percents) - 1); // those of cpu, and of overrun but for its max
    tsv_put_ms_if(sum->count > 0, sum->longest_ns);
    if (table->every_ns)
        tsv_put_int(sum->key.ts);
    tsv_put_int(sum->skipped);
    int64_t ns = length_ns(table, sum->key.ts);
    tsv_put_fixed(ns > 0 ? 1000 * sum->total_ns / (double)ns : NAN, 3);
    tsv_put_fixed(sum->total_ns / NS_PER_MS, 3);
    tsv_end_row();
}

void apple_janksum(InstrumentsTables tables, JanksumOptions options)
{
    AppleRecording recording = recording_open(tables, INSTRUMENTS_HITCHES);
    Hitches hitches = hitches_read(&recording, options.process);
    HitchTable table = {.every_ns = MIN(options.every_ns, RANGE_MAX_NS),
                        .duration_ns =
                            options.duration_ns ? options.duration_ns : recording.duration_ns,
                        .has_lifetimes = hitches.has_lifetimes};
    add_up(&table, &hitches, recording.target);
    ARRAY_SORT(&table.sums, worst_first);
    tsv_write_header(options.every_ns ? JANKSUM_FIRST_COLUMNS " ts" JANKSUM_HITCH_COLUMNS
                                                              " hitch_ms"
                                      : JANKSUM_COLUMNS " hitch_ms");
    for (size_t i = 0; i < table.sums.count; i++)
        put_sum(&table, &table.sums.items[i]);
    if (length_ns(&table, 0) <= 0)
        warning("the length of the run is not known, so hitch_ms_per_s is empty; give its table of "
                "contents as well (xct-export --toc), or --duration");
    for (size_t i = 0; i < table.lifetimes.count; i++)
        free(table.lifetimes.items[i].ns.items);
    KEYED_FREE(&table.lifetimes);
    KEYED_FREE(&table.sums);
    hitches_free(&hitches);
    recording_close(&recording);
}

void apple_janksum_hitches(InstrumentsTables tables, JanksumOptions options)
{
    AppleRecording recording = recording_open(tables, INSTRUMENTS_HITCHES);
    Hitches hitches = hitches_read(&recording, options.process);
    tsv_write_header(JANKSUM_FRAME_COLUMNS);
    for (size_t i = 0; i < hitches.list.count; i++) {
        const Hitch *hitch = &hitches.list.items[i];
        bool has_begin = hitch->begin_ts != ROW_NONE;
        tsv_put_cell(hitch->process.name);
        tsv_put_int_or_none(hitch->process.pid);
        tsv_put_int_or_none(hitch->swap_id);
        tsv_put_int(hitch->range.ts);
        tsv_put_ms_if(has_begin, hitch->range.end - MAX(hitch->begin_ts, 0));
        tsv_put_empty();
        tsv_put_ms_if(has_begin, hitch->range.ts - MAX(hitch->begin_ts, 0));
        tsv_put_ms(range_ns(hitch->range));
        tsv_put_int(1);
        tsv_put_cell(hitch->narrative);
        tsv_put_int(hitch_skipped(hitch));
        tsv_end_row();
    }
    hitches_free(&hitches);
    recording_close(&recording);
}
