// Rows become events in a queue, and the integrator adds those up as they become known:
//
//     energy or batteries, sections  ->  queue  ->  integrator  ->  usage table
#include "power/railsum.h"

#include "power/battery.h"
#include "power/energy.h"
#include "power/sections.h"
#include "trace/intervals.h"

typedef struct {
    Source *source;
    RailsumOptions options;
    Intervals intervals;
    int64_t now_ns;
    PowerQueue queue;
    Integrator integrator;
    Energy energy;
    Batteries batteries;
    Sections sections;
    UsageTable output;
    bool has_samples, has_battery;
    int64_t first_sample_ns, last_sample_ns;
} Railsum;

static int ascending(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void write_windows(Railsum *sum, int64_t interval_ns)
{
    ARRAY_SORT(&sum->integrator.used, ascending);
    for (size_t i = 0; i < sum->integrator.used.count; i++) {
        uint32_t number = sum->integrator.used.items[i];
        const PowerTotals *window = &sum->integrator.windows.items[number];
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
    integrator_clear(&sum->integrator);
}

static void drain(Railsum *sum)
{
    for (const PowerEvent *event; (event = event_queue_take(&sum->queue));) {
        integrator_take(&sum->integrator, event);
        if (event->type == EVENT_EDGE)
            write_windows(sum, event->start_ns - sum->intervals.every_ns);
    }
}

// Queues what happened between the row before and this one.
static void pass_time(Railsum *sum, int64_t ts)
{
    if (ts <= sum->now_ns)
        return;
    sum->now_ns = ts;
    battery_end_poll(&sum->batteries);
    for (Range ended; intervals_pass(&sum->intervals, ts, &ended);) {
        sections_close_until(&sum->sections, &sum->queue, ended.end);
        event_queue_add(&sum->queue, (PowerEvent){.type = EVENT_EDGE, .start_ns = ended.end});
    }
    sections_close_until(&sum->sections, &sum->queue, ts);
    if (sum->options.group != RAILSUM_BATTERY) // its sign and unit are known only at the end
        drain(sum);
}

static void read_sample(Railsum *sum, const Row *row)
{
    pass_time(sum, row->ts);
    sum->last_sample_ns = row->ts;
    if (!sum->has_samples)
        sum->first_sample_ns = row->ts;
    sum->has_samples = true;
    intervals_begin(&sum->intervals, sum->source, row->ts);
    if (row->kind == KIND_BATTERY)
        battery_read(&sum->batteries, sum->source, row);
    else
        energy_read(&sum->energy, sum->source, row);
}

static void read_rows(Railsum *sum)
{
    RailsumGroup group = sum->options.group;
    Kind measured = group < RAILSUM_BATTERY    ? KIND_RAIL
                    : group == RAILSUM_BATTERY ? KIND_BATTERY
                                               : KIND_ENERGY;
    // Beside rails, battery rows are looked at only to say whether -g battery would work.
    Kinds aside = measured == KIND_RAIL ? ONLY(BATTERY) : 0;
    Kinds kinds = 1U << measured | aside | (sum->options.slice ? ONLY(SLICE) : 0) |
                  (sum->options.every_ns ? ONLY(META) : 0);
    source_start(sum->source, (Request){kinds, aside, aside, "value name dur",
                                        .only_kind = measured, .needs_one_recording = true});
    for (const Row *row; (row = source_next(sum->source));) {
        if (row->kind == measured) {
            read_sample(sum, row);
        } else if (row->kind == KIND_SLICE) {
            pass_time(sum, row->ts);
            if (sections_match(&sum->sections, row->slice.name, row->dur))
                sections_open(&sum->sections, &sum->queue, row->slice.name, row->ts, row->dur);
        } else if (row->kind == KIND_BATTERY) {
            sum->has_battery |= battery_is_usable(
                source_text(sum->source, source_series(sum->source, row->owner)->name));
        }
    }
}

static _Noreturn void fail_without_samples(const Railsum *sum)
{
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
        sections_check(&sum->sections,
                       sum->integrator.span_ns / (double)MAX(sum->integrator.spans, 1),
                       sum->first_sample_ns, sum->last_sample_ns);
    write_windows(sum, intervals_start_ts(&sum->intervals));
    if (!sum->output.has_header)
        fail(SECTIONS_UNMEASURED);
}

void railsum_run(Source *source, RailsumOptions options)
{
    Railsum sum = {
        .source = source,
        .options = options,
        .intervals = intervals_make(options.every_ns),
        .now_ns = INT64_MIN,
        .energy = {.group = options.group, .queue = &sum.queue, .integrator = &sum.integrator},
        .batteries = {.queue = &sum.queue, .integrator = &sum.integrator},
        .sections = sections_make(options.slice),
        .output = {.options = options}};
    if (!options.slice) // the whole trace is one section
        integrator_take(&sum.integrator,
                        &(PowerEvent){.type = EVENT_OPEN, .start_ns = -RANGE_MAX_NS});
    read_rows(&sum);
    finish(&sum);
    event_queue_free(&sum.queue);
    integrator_free(&sum.integrator);
    energy_free(&sum.energy);
    battery_free(&sum.batteries);
    sections_free(&sum.sections);
    free(sum.output.rows.items);
}
