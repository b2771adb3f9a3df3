// Runs and rail samples wait in a queue until the sample that ends their span has come:
//
//     runs, meters  ->  queue  ->  shares
#include "power/railblame.h"

#include "power/meter.h"
#include "power/runs.h"
#include "power/shares.h"
#include "tsv/time_axis.h"
#include "tsv/trace_columns.h"

enum { SCHED, COUNTER, RAIL, CPU, PROCESS };
enum { NOT_A_CPU_RAIL = -1, MOST_KHZ = 100000000 };

typedef struct {
    TsvReader *table;
    CpuRails rails;
    TimeAxis axis;
    EventQueue queue;
    Runs runs;
    Owners owners;
    Shares shares;
    struct {
        int cpu, tid, name, label, value, id, cluster, max_khz;
    } column;
    Intern rail_names;
    ARRAY(int) meter_of_rail;
    ARRAY(Meter) meters;
    Text meter_names[MAX_CPU_RAILS];
    Text unmatched_rail;
    bool has_sched;
} Railblame;

static size_t read_cpu(Railblame *blame)
{
    int64_t cpu = tsv_int(blame->table, blame->column.cpu);
    if (cpu < 0 || cpu >= MAX_CPUS)
        tsv_fail(blame->table, "a cpu is a number from 0 to %d; correct the cell", MAX_CPUS - 1);
    return (size_t)cpu;
}

// 0 if it is unknown. A CPU that is off is polled as 0 too.
static double read_khz(Railblame *blame, int column)
{
    int64_t khz = tsv_int_or(blame->table, column, 0);
    return khz > 0 && khz <= MOST_KHZ ? (double)khz : 0;
}

static void drain(Railblame *blame)
{
    for (const Event *event; (event = event_queue_take(&blame->queue));) {
        if (event->type == EVENT_RUN)
            shares_take_run(&blame->shares, event, blame->runs.cpus.items[event->cpu].rails);
        else if (event->type == EVENT_EDGE)
            shares_write(&blame->shares, event->start_ns - blame->axis.every_ns, event->start_ns);
        else if (event->type != EVENT_VOID)
            shares_take_sample(&blame->shares, event);
    }
}

static int64_t read_ts(Railblame *blame)
{
    int64_t ts = time_axis_read_ts(&blame->axis, blame->table);
    while (time_axis_is_past_edge(&blame->axis)) {
        int64_t edge_ns = time_axis_cross_edge(&blame->axis);
        runs_cut(&blame->runs, edge_ns);
        event_queue_add(&blame->queue, (Event){.type = EVENT_EDGE, .start_ns = edge_ns});
    }
    return ts;
}

static void read_sched(Railblame *blame)
{
    if (!blame->has_sched)
        TRACE_COLUMNS_REQUIRE(blame->table, "cpu", "tid", "pid", "process");
    blame->has_sched = true;
    int64_t ts = read_ts(blame);
    int64_t dur = time_axis_read_dur(&blame->axis, blame->table);
    if (dur <= 0)
        return;
    int64_t tid = tsv_int(blame->table, blame->column.tid);
    runs_cover(&blame->runs, ts, ts + dur);
    blame->shares.has_idle_rows |= tid == 0;
    if (tid != 0)
        runs_start(&blame->runs, read_cpu(blame), owners_find(&blame->owners, blame->table, tid),
                   ts, ts + dur);
    if (blame->meters.count == 0) // nothing is pending, and nothing else would empty it
        drain(blame);
}

static void read_counter(Railblame *blame)
{
    if (!text_is(tsv_cell(blame->table, blame->column.name), "cpufreq") ||
        tsv_cell(blame->table, blame->column.cpu).size == 0)
        return;
    int64_t ts = read_ts(blame);
    double khz = read_khz(blame, blame->column.value);
    if (khz > 0)
        runs_set_frequency(&blame->runs, read_cpu(blame), ts, khz);
}

static int add_rail(Railblame *blame, Text name)
{
    CpuSet cpus;
    RailMatch match =
        cpu_rails_match(&blame->rails, name, tsv_trimmed(blame->table, blame->column.label), &cpus);
    if (match == RAIL_UNMATCHED && !blame->unmatched_rail.data)
        blame->unmatched_rail = name;
    if (match != RAIL_MATCHED)
        return NOT_A_CPU_RAIL;
    uint32_t number = (uint32_t)blame->meters.count;
    if (number == MAX_CPU_RAILS)
        tsv_fail(blame->table, "more than %d CPU rails; give one phone's trace", MAX_CPU_RAILS);
    for (size_t cpu = 0; cpu < MAX_CPUS; cpu++)
        if (cpu_rails_has(&cpus, cpu))
            runs_cpu(&blame->runs, cpu)->rails |= (uint64_t)1 << number;
    blame->meter_names[number] = name;
    ARRAY_PUSH(&blame->meters, (Meter){.subject = number});
    return (int)number;
}

static void read_rail(Railblame *blame)
{
    if (blame->meter_of_rail.count == 0)
        TRACE_COLUMNS_REQUIRE(blame->table, "name", "value");
    uint32_t rail = intern_add(&blame->rail_names, meter_name(blame->table, blame->column.name));
    if (rail == blame->meter_of_rail.count) {
        int added = add_rail(blame, intern_text(&blame->rail_names, rail));
        ARRAY_PUSH(&blame->meter_of_rail, added);
    }
    int meter = blame->meter_of_rail.items[rail];
    if (meter == NOT_A_CPU_RAIL)
        return;
    int64_t ts = read_ts(blame);
    time_axis_begin(&blame->axis);
    runs_cut(&blame->runs, ts);
    meter_read(&blame->meters.items[meter], &blame->queue,
               (Reading){.ts = ts,
                         .uws = tsv_int(blame->table, blame->column.value),
                         .session = tsv_int_or(blame->table, blame->column.id, 0),
                         .load = runs_load(&blame->runs, (size_t)meter, ts)});
    drain(blame);
}

static void read_cpu_row(Railblame *blame)
{
    size_t cpu = read_cpu(blame);
    cpu_rails_set_cluster(&blame->rails, cpu,
                          tsv_int_or(blame->table, blame->column.cluster, NO_CLUSTER));
    runs_cpu(&blame->runs, cpu)->max_khz = read_khz(blame, blame->column.max_khz);
}

static void read_process(Railblame *blame)
{
    owners_read_process(&blame->owners, blame->table);
}

static void check_sources(const Railblame *blame)
{
    if (intern_count(&blame->rail_names) == 0)
        fail(METER_NO_RAILS);
    if (!blame->has_sched)
        fail("the input does not show which threads ran; record the ftrace event "
             "sched/sched_switch (android-capture power does), and keep the kind sched if you "
             "give pftrace2tsv -k");
    cpu_rails_check_choices(&blame->rails);
    if (blame->unmatched_rail.data)
        cpu_rails_fail_unmatched(&blame->rails, blame->unmatched_rail);
    if (blame->meters.count == 0)
        fail("cannot match any rail to a CPU cluster, as none is labelled cpu.*; find the CPU "
             "rails with railsum, and name the CPUs of each, as in --rail NAME=0-3");
}

static void warn_of_missing_data(const Railblame *blame)
{
    if (!blame->runs.has_frequency)
        warning("the input has no CPU frequencies, so threads are weighted by time alone; record "
                "the ftrace event power/cpu_frequency");
    if (blame->owners.group == RAILBLAME_PACKAGE && !blame->owners.has_package)
        warning("the input names no packages, so rows are by uid or process; record the data "
                "sources android.packages_list and linux.process_stats");
    Buffer cpus = {0};
    for (size_t cpu = 0; cpu < blame->runs.cpus.count; cpu++)
        if (blame->runs.cpus.items[cpu].has_run && !blame->runs.cpus.items[cpu].rails)
            buffer_printf(&cpus, "%s%zu", cpus.size ? "," : "", cpu);
    if (cpus.size > 0)
        warning("what ran on CPU %.200s is left out, as no rail is matched to it; if one feeds "
                "it, say so with --rail",
                buffer_string(&cpus));
    buffer_free(&cpus);
}

static void finish(Railblame *blame)
{
    check_sources(blame);
    MeterReport report = {0};
    for (size_t i = 0; i < blame->meters.count; i++) {
        meter_finish(&blame->meters.items[i], &blame->queue);
        meter_report_add(&report, &blame->meters.items[i], blame->meter_names[i]);
    }
    meter_report_tell(&report);
    drain(blame);
    warn_of_missing_data(blame);
    if (!blame->shares.has_charged)
        warning("no thread ran on the rails' CPUs while they were measured; record sched and the "
                "rails over the same time");
    shares_write(&blame->shares, time_axis_interval_ns(&blame->axis), blame->axis.now_ns);
}

void railblame_run(TsvReader *table, RailblameOptions options)
{
    static const char *const kinds[] = {"sched", "counter", "rail", "cpu", "process", NULL};
    static void (*const readers[])(Railblame *) = {[SCHED] = read_sched,
                                                   [COUNTER] = read_counter,
                                                   [RAIL] = read_rail,
                                                   [CPU] = read_cpu_row,
                                                   [PROCESS] = read_process};
    TRACE_COLUMNS_REQUIRE(table, "kind");
    Railblame blame = {.table = table,
                       .rails = options.rails,
                       .axis = time_axis_make(table, options.every_ns),
                       .owners = owners_make(table, options.group),
                       .column = {tsv_column(table, "cpu"), tsv_column(table, "tid"),
                                  tsv_column(table, "name"), tsv_column(table, "label"),
                                  tsv_column(table, "value"), tsv_column(table, "id"),
                                  tsv_column(table, "cluster"), tsv_column(table, "max_khz")}};
    blame.runs = (Runs){.queue = &blame.queue, .traced_until_ns = -TIME_AXIS_MAX_NS};
    blame.shares = (Shares){.owners = &blame.owners, .every_ns = blame.axis.every_ns};
    tsv_take_kinds(table, kinds);
    while (tsv_next(table))
        readers[tsv_kind(table)](&blame);
    finish(&blame);
    cpu_rails_free(&blame.rails);
    event_queue_free(&blame.queue);
    owners_free(&blame.owners);
    shares_free(&blame.shares);
    intern_free(&blame.rail_names);
    free(blame.runs.cpus.items);
    free(blame.meter_of_rail.items);
    free(blame.meters.items);
}
