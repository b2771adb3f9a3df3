// Rows become events in a queue, and the ledger adds those up as they become known:
//
//     energy or batteries, sections  ->  queue  ->  ledger  ->  usage table
#include "power/railsum.h"

#include "power/battery.h"
#include "power/energy.h"
#include "power/sections.h"
#include "tsv/time_axis.h"
#include "tsv/trace_columns.h"

// Positions among the kinds that are taken. A table without kinds is of the first.
enum { MEASURED, SLICE_OR_BATTERY };

typedef struct {
    TsvReader *table;
    RailsumOptions options;
    TimeAxis axis;
    EventQueue queue;
    Ledger ledger;
    Energy energy;
    Batteries batteries;
    Sections sections;
    UsageTable output;
    const char *kinds[4], *heeded_kinds[3];
    int name; // column
    bool has_samples, has_battery;
    int64_t first_sample_ns, last_sample_ns;
} Railsum;

static int ascending(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void write_windows(Railsum *sum, int64_t interval_ns)
{
    ARRAY_SORT(&sum->ledger.used, ascending);
    for (size_t i = 0; i < sum->ledger.used.count; i++) {
        uint32_t number = sum->ledger.used.items[i];
        const Window *window = &sum->ledger.windows.items[number];
        if (sum->options.group == RAILSUM_BATTERY)
            battery_add_rows(&sum->batteries, window, &sum->output);
        else
            energy_add_rows(&sum->energy, window, &sum->output);
        if (sum->options.slice)
            sum->output.slice = intern_text(&sum->sections.names, number);
        sum->output.sections = window->sections;
        sum->output.interval_ns = interval_ns;
        usage_write(&sum->output);
    }
    ledger_clear(&sum->ledger);
}

static void drain(Railsum *sum)
{
    for (const Event *event; (event = event_queue_take(&sum->queue));) {
        ledger_take(&sum->ledger, event);
        if (event->type == EVENT_EDGE)
            write_windows(sum, event->start_ns - sum->axis.every_ns);
    }
}

// Queues what happened between the row before and this one.
static void pass_time(Railsum *sum)
{
    battery_end_poll(&sum->batteries);
    while (time_axis_is_past_edge(&sum->axis)) {
        int64_t edge_ns = time_axis_cross_edge(&sum->axis);
        sections_close_until(&sum->sections, &sum->queue, edge_ns);
        event_queue_add(&sum->queue, (Event){.type = EVENT_EDGE, .start_ns = edge_ns});
    }
    sections_close_until(&sum->sections, &sum->queue, sum->axis.now_ns);
    if (sum->options.group != RAILSUM_BATTERY) // its sign and unit are known only at the end
        drain(sum);
}

static int64_t read_ts(Railsum *sum)
{
    int64_t before_ns = sum->axis.now_ns;
    if (time_axis_read_ts(&sum->axis, sum->table) > before_ns)
        pass_time(sum);
    return sum->axis.now_ns;
}

static void read_sample(Railsum *sum)
{
    if (!sum->has_samples)
        TRACE_COLUMNS_REQUIRE(sum->table, "value", "name");
    sum->last_sample_ns = read_ts(sum);
    if (!sum->has_samples) {
        sum->has_samples = true;
        sum->first_sample_ns = sum->last_sample_ns;
        time_axis_begin(&sum->axis);
    }
    if (sum->options.group == RAILSUM_BATTERY)
        battery_read(&sum->batteries, sum->table, sum->last_sample_ns);
    else
        energy_read(&sum->energy, sum->table, sum->last_sample_ns);
}

static void read_rows(Railsum *sum)
{
    while (tsv_next(sum->table)) {
        int kind = tsv_kind(sum->table);
        Text name = tsv_cell(sum->table, sum->name);
        if (kind == MEASURED) {
            read_sample(sum);
        } else if (kind == SLICE_OR_BATTERY && sum->options.slice) {
            int64_t ts = read_ts(sum);
            sections_read(&sum->sections, &sum->queue, name, ts,
                          time_axis_read_dur(&sum->axis, sum->table));
        } else {
            sum->has_battery = sum->has_battery || battery_is_usable(name);
        }
    }
}

static _Noreturn void fail_without_samples(const Railsum *sum)
{
    if (tsv_column(sum->table, "kind") == TSV_ABSENT)
        TRACE_COLUMNS_REQUIRE(sum->table, "value", "name");
    if (sum->options.group == RAILSUM_BATTERY)
        fail("the input has no battery counters; record the data source android.power with "
             "battery_counters (android-capture power does), and keep the kind battery if you "
             "give pftrace2tsv -k");
    if (sum->options.group > RAILSUM_BATTERY)
        fail("the input has no energy breakdown; record the data source android.power with "
             "collect_energy_estimation_breakdown (android-capture power does) on a Pixel 6 or "
             "later, and keep the kind energy if you give pftrace2tsv -k");
    fail(METER_NO_RAILS "%s",
         sum->has_battery ? "; it does have battery counters, so try -g battery" : "");
}

static void finish(Railsum *sum)
{
    if (!sum->has_samples)
        fail_without_samples(sum);
    if (sum->options.group == RAILSUM_BATTERY)
        battery_finish(&sum->batteries);
    else
        energy_finish(&sum->energy);
    sections_close_until(&sum->sections, &sum->queue, INT64_MAX);
    drain(sum);
    if (sum->options.slice)
        sections_check(&sum->sections, sum->ledger.span_ns / (double)MAX(sum->ledger.spans, 1),
                       sum->first_sample_ns, sum->last_sample_ns);
    write_windows(sum, time_axis_interval_ns(&sum->axis));
    if (!sum->output.has_header)
        fail("no section lies between two samples; record power from before it until after it");
}

// Battery rows are looked at only to say whether -g battery would work.
static void take_kinds(Railsum *sum)
{
    RailsumGroup group = sum->options.group;
    size_t count = 0;
    sum->kinds[count++] = group < RAILSUM_BATTERY    ? "rail"
                          : group == RAILSUM_BATTERY ? "battery"
                                                     : "energy";
    if (sum->options.slice)
        sum->kinds[count++] = "slice";
    memcpy(sum->heeded_kinds, sum->kinds, sizeof sum->heeded_kinds);
    if (group < RAILSUM_BATTERY)
        sum->kinds[count] = "battery";
    tsv_take_kinds(sum->table, sum->kinds);
    tsv_heed_loss_of(sum->table, sum->heeded_kinds);
}

void railsum_run(TsvReader *table, RailsumOptions options)
{
    Railsum sum = {.table = table,
                   .options = options,
                   .axis = time_axis_make(table, options.every_ns),
                   .sections = sections_make(options.slice),
                   .output = {.options = options},
                   .name = tsv_column(table, "name")};
    sum.energy = energy_make(table, options.group, &sum.queue, &sum.ledger);
    sum.batteries = battery_make(table, &sum.queue, &sum.ledger);
    take_kinds(&sum);
    if (!options.slice) // the whole trace is one section
        ledger_take(&sum.ledger, &(Event){.type = EVENT_OPEN, .start_ns = -TIME_AXIS_MAX_NS});
    read_rows(&sum);
    finish(&sum);
    event_queue_free(&sum.queue);
    ledger_free(&sum.ledger);
    energy_free(&sum.energy);
    battery_free(&sum.batteries);
    sections_free(&sum.sections);
    free(sum.output.rows.items);
}
