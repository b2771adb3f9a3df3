// railsum: the figures of Power Profiler. None is an energy, so the columns of milliwatts are
// empty.
//
// A row has the impacts of one subsystem or two, and lies across the rows of the others. So each
// figure is taken over the rows that have its impact.
#include "apple/answers.h"
#include "apple/recording.h"
#include "base/keyed.h"
#include "tsv/writer.h"

enum { MAX_INTERVALS_IN_ROW = 100000 };

// A figure with another column as its `impact` is added up, and any other is averaged.
static const struct {
    const char *column, *impact, *subsystem, *unit;
} figures[] = {
    {"cpu_impact", NULL, "cpu", "impact"},
    {"display_impact", NULL, "display", "impact"},
    {"gpu_impact", NULL, "gpu", "impact"},
    {"networking_impact", NULL, "network", "impact"},
    {"cpu_instructions", "cpu_impact", "cpu", "instructions"},
    {"wifi_received", "networking_impact", "network", "bytes"},
    {"wifi_transmitted", "networking_impact", "network", "bytes"},
    {"cellular_received", "networking_impact", "network", "bytes"},
    {"cellular_transmitted", "networking_impact", "network", "bytes"},
    {"power_usage", NULL, "battery", "%/h"},
};

typedef struct {
    struct {
        int64_t ts, pid, figure;
    } key;
    Text process;
    int64_t samples;
    double ns, sum, peak; // the sum is of values times durations, if they are averaged
} ImpactSum;

typedef struct {
    int64_t every_ns;
    KEYED(ImpactSum) sums;
} ImpactTable;

// A row is shared among the intervals of --every that it lies in.
static void add_value(ImpactTable *table, const Cursor *row, size_t figure, double value)
{
    Range range = cursor_range(row);
    if (range_ns(range) / table->every_ns > MAX_INTERVALS_IN_ROW)
        fail("more than %d intervals lie in one row; give --every a longer time",
             MAX_INTERVALS_IN_ROW);
    int64_t ts = range_interval_ts(range.ts, 0, table->every_ns);
    do {
        double ns = (double)range_overlap_ns(range, (Range){ts, ts + table->every_ns});
        ImpactSum first = {.key = {ts, row->process.pid, (int64_t)figure},
                           .process = row->process.name,
                           .peak = value};
        ImpactSum *sum = KEYED_AT(&table->sums, &first);
        sum->samples++;
        sum->ns += ns;
        sum->peak = MAX(sum->peak, value);
        if (figures[figure].impact)
            sum->sum += ns < (double)range_ns(range) ? value * ns / (double)range_ns(range) : value;
        else
            sum->sum += value * ns;
    } while ((ts += table->every_ns) < range.end);
}

// Returns whether any value is above 0.
static bool read_table(ImpactTable *table, Cursor row)
{
    int columns[COUNT_OF(figures)];
    int impacts[COUNT_OF(figures)];
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        columns[i] = cursor_column(&row, figures[i].column);
        impacts[i] = figures[i].impact ? cursor_column(&row, figures[i].impact) : columns[i];
    }
    bool has_use = false;
    while (cursor_next(&row)) {
        for (size_t i = 0; i < COUNT_OF(figures); i++) {
            double value = tsv_number(row.table, columns[i]);
            has_use |= value > 0;
            if (value > 0 || (value == 0 && tsv_trimmed(row.table, impacts[i]).size > 0))
                add_value(table, &row, i, value);
        }
    }
    return has_use;
}

static int in_order(const void *left, const void *right)
{
    const ImpactSum *a = left;
    const ImpactSum *b = right;
    return FIRST_ORDER(COMPARE(a->key.ts, b->key.ts), COMPARE(a->key.pid, b->key.pid),
                       COMPARE(a->key.figure, b->key.figure));
}

static void put_sum(const ImpactSum *sum, bool has_ts)
{
    bool is_added = figures[sum->key.figure].impact;
    tsv_put_string(figures[sum->key.figure].column);
    tsv_put_empty();
    tsv_put_string(figures[sum->key.figure].subsystem);
    tsv_put_int(sum->samples);
    tsv_put_fixed(sum->ns / 1e9, 3);
    for (int i = 0; i < 4; i++)
        tsv_put_empty();
    if (has_ts)
        tsv_put_int(sum->key.ts);
    tsv_put_cell(sum->process);
    tsv_put_int_or_none(sum->key.pid);
    tsv_put_fixed(is_added ? sum->sum : sum->ns > 0 ? sum->sum / sum->ns : NAN, is_added ? 0 : 4);
    tsv_put_fixed(is_added ? NAN : sum->peak, 4);
    tsv_put_string(figures[sum->key.figure].unit);
    tsv_end_row();
}

void apple_railsum(InstrumentsTables tables, RailsumOptions options)
{
    bool is_of_device =
        options.group == RAILSUM_BATTERY || (!recording_has(tables, INSTRUMENTS_IMPACTS) &&
                                             recording_has(tables, INSTRUMENTS_POWER_LEVEL));
    InstrumentsKind kind = is_of_device ? INSTRUMENTS_POWER_LEVEL : INSTRUMENTS_IMPACTS;
    AppleRecording recording = recording_open(tables, kind);
    if (options.slice || (options.group > RAILSUM_SUBSYSTEM && options.group != RAILSUM_BATTERY))
        fail("%s: Power Profiler's impacts are no energy, and cannot be added or shared out; leave "
             "out %s",
             recording.file, options.slice ? "-s" : "-g");
    ImpactTable table = {.every_ns =
                             options.every_ns ? MIN(options.every_ns, RANGE_MAX_NS) : RANGE_MAX_NS};
    Cursor device = recording_read(&recording, INSTRUMENTS_POWER_LEVEL);
    bool is_charging = device.table && !read_table(&table, device);
    if (is_charging) {
        KEYED_FREE(&table.sums);
        table = (ImpactTable){.every_ns = table.every_ns};
    }
    if (!is_of_device)
        read_table(&table, recording_read(&recording, INSTRUMENTS_IMPACTS));
    if (table.sums.count == 0)
        instruments_fail_unrecorded(recording.file, kind,
                                    "there is no sample of power, as when the device is charging "
                                    "or no single app is recorded");
    if (is_charging)
        warning("the device used no battery power, as when it is charging, so that is left out");
    ARRAY_SORT(&table.sums, in_order);
    tsv_write_header(options.every_ns ? RAILSUM_COLUMNS " ts" APPLE_IMPACT_COLUMNS
                                      : RAILSUM_COLUMNS APPLE_IMPACT_COLUMNS);
    for (size_t i = 0; i < table.sums.count; i++)
        put_sum(&table.sums.items[i], options.every_ns != 0);
    KEYED_FREE(&table.sums);
    recording_close(&recording);
}
