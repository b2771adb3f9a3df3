// Runs and rail samples wait in a queue until the sample that ends their span has come:
//
//     runs, meters, sections  ->  queue  ->  shares
#include "power/railblame.h"

#include "power/meter.h"
#include "power/runs.h"
#include "power/sections.h"
#include "power/suspend.h"
#include "trace/intervals.h"

enum { NOT_A_CPU_RAIL = -1, MOST_KHZ = 100000000 };

typedef struct {
    Source *source;
    CpuRails rails;
    Intervals intervals;
    int64_t now_ns;
    PowerQueue queue;
    CpuRuns runs;
    Sections sections;
    Owners owners;
    EnergyShares shares;
    Intern rail_names;
    ARRAY(int) meter_of_rail;
    ARRAY(Meter) meters;
    Text meter_names[MAX_CPU_RAILS];
    Text unmatched_rail;
    bool has_sched;
    Range sampled;
    uint64_t samples;
} Railblame;

static size_t check_cpu(const Railblame *blame, int64_t cpu)
{
    if (cpu == ROW_NONE)
        source_fail(blame->source, "column cpu is empty; this row needs a number there");
    if (cpu < 0 || cpu >= CPU_RAILS_MAX_CPUS)
        source_fail(blame->source, "a cpu is a number from 0 to %d; correct the cell",
                    CPU_RAILS_MAX_CPUS - 1);
    return (size_t)cpu;
}

// 0 if it is unknown. A CPU that is off is polled as 0 too.
static double known_khz(double khz)
{
    return khz > 0 && khz <= MOST_KHZ ? khz : 0;
}

static void drain(Railblame *blame)
{
    for (const PowerEvent *event; (event = event_queue_take(&blame->queue));) {
        if (event->type == EVENT_RUN)
            shares_take_run(&blame->shares, event, blame->runs.cpus.items[event->cpu].rails);
        else if (event->type == EVENT_EDGE)
            shares_write(&blame->shares, event->start_ns - blame->intervals.every_ns,
                         event->start_ns);
        else if (event->type == EVENT_OPEN || event->type == EVENT_CLOSE)
            shares_take_section(&blame->shares, event);
        else if (event->type != EVENT_VOID)
            shares_take_sample(&blame->shares, event);
    }
}

static void close_section(Railblame *blame, int64_t until_ts)
{
    if (sections_next_end_ts(&blame->sections) > until_ts)
        return;
    runs_cut(&blame->runs, sections_next_end_ts(&blame->sections));
    sections_close_until(&blame->sections, &blame->queue, until_ts);
}

static void pass_time(Railblame *blame, int64_t ts)
{
    blame->now_ns = ts;
    for (Range ended; intervals_pass(&blame->intervals, ts, &ended);) {
        close_section(blame, ended.end);
        runs_cut(&blame->runs, ended.end);
        event_queue_add(&blame->queue, (PowerEvent){.type = EVENT_EDGE, .start_ns = ended.end});
    }
    close_section(blame, ts);
}

static void read_slice(Railblame *blame, const Row *row)
{
    if (suspend_is_row(row)) {
        pass_time(blame, row->ts);
        runs_suspend(&blame->runs, row->ts, row->ts + row->dur);
    }
    if (blame->shares.slice && sections_match(&blame->sections, row->slice.name, row->dur)) {
        pass_time(blame, row->ts);
        runs_cut(&blame->runs, row->ts);
        sections_open(&blame->sections, &blame->queue, row->slice.name, row->ts, row->dur);
    }
}

static void read_sched(Railblame *blame, const Row *row)
{
    blame->has_sched = true;
    pass_time(blame, row->ts);
    if (row->dur <= 0)
        return;
    int64_t tid = source_task(blame->source, row->owner)->tid;
    if (tid == ROW_NONE)
        source_fail(blame->source, "column tid is empty; this row needs a number there");
    runs_cover(&blame->runs, row->ts, row->ts + row->dur);
    blame->shares.has_idle_rows |= tid == 0;
    if (tid != 0)
        runs_start(&blame->runs, check_cpu(blame, row->state.cpu),
                   owners_find(&blame->owners, blame->source, row->owner), row->ts,
                   row->ts + row->dur);
    if (blame->meters.count == 0) // nothing is pending, and nothing else would empty it
        drain(blame);
}

static bool is_cpu_frequency(Text name)
{
    return text_is(name, "cpufreq");
}

static void read_frequency(Railblame *blame, const Row *row)
{
    int64_t cpu = source_series(blame->source, row->owner)->cpu;
    pass_time(blame, row->ts);
    if (cpu != ROW_NONE && known_khz(row->value.real) > 0)
        runs_set_frequency(&blame->runs, check_cpu(blame, cpu), row->ts, row->value.real);
}

static int add_rail(Railblame *blame, Text name, Text label)
{
    CpuSet cpus;
    RailMatch match = cpu_rails_match(&blame->rails, name, text_trim(label), &cpus);
    if (match == RAIL_UNMATCHED && !blame->unmatched_rail.data)
        blame->unmatched_rail = name;
    if (match != RAIL_MATCHED)
        return NOT_A_CPU_RAIL;
    uint32_t number = (uint32_t)blame->meters.count;
    if (number == MAX_CPU_RAILS)
        source_fail(blame->source, "more than %d CPU rails; give one phone's trace", MAX_CPU_RAILS);
    for (size_t cpu = 0; cpu < CPU_RAILS_MAX_CPUS; cpu++)
        if (cpu_rails_has(&cpus, cpu))
            runs_cpu(&blame->runs, cpu)->rails |= (uint64_t)1 << number;
    blame->meter_names[number] = name;
    ARRAY_PUSH(&blame->meters, (Meter){.subject = number, .counts_from_boot = true});
    return (int)number;
}

static void read_rail(Railblame *blame, const Row *row)
{
    const Series *series = source_series(blame->source, row->owner);
    uint32_t rail = intern_add(&blame->rail_names, meter_name(blame->source, series));
    if (rail == blame->meter_of_rail.count)
        ARRAY_PUSH(&blame->meter_of_rail, add_rail(blame, intern_text(&blame->rail_names, rail),
                                                   source_text(blame->source, series->label)));
    int meter = blame->meter_of_rail.items[rail];
    if (meter == NOT_A_CPU_RAIL)
        return;
    pass_time(blame, row->ts);
    intervals_begin(&blame->intervals, blame->source, row->ts);
    runs_cut(&blame->runs, row->ts);
    range_widen(&blame->sampled, row->ts);
    blame->samples++;
    MeterSample sample = meter_sample(blame->source, row);
    sample.load = runs_load(&blame->runs, (size_t)meter, row->ts);
    meter_read(&blame->meters.items[meter], &blame->queue, sample);
    drain(blame);
}

static void read_row(Railblame *blame, const Row *row)
{
    if (row->kind == KIND_SCHED) {
        read_sched(blame, row);
    } else if (row->kind == KIND_COUNTER) {
        read_frequency(blame, row);
    } else if (row->kind == KIND_SLICE) {
        read_slice(blame, row);
    } else if (row->kind == KIND_RAIL) {
        read_rail(blame, row);
    } else if (row->kind == KIND_PROCESS) {
        owners_read_process(&blame->owners, blame->source, row);
    } else if (row->kind == KIND_CPU) {
        size_t cpu = check_cpu(blame, row->cpu.cpu);
        cpu_rails_set_cluster(&blame->rails, cpu, row->cpu.cluster);
        runs_cpu(&blame->runs, cpu)->max_khz = known_khz((double)row->cpu.max_khz);
    }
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

static void check_sections(const Railblame *blame)
{
    double spans = (double)blame->samples / (double)blame->meters.count - 1;
    sections_check(&blame->sections, (double)range_ns(blame->sampled) / MAX(spans, 1),
                   blame->sampled.ts, blame->sampled.end);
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
    if (blame->shares.slice)
        check_sections(blame);
    warn_of_missing_data(blame);
    if (!blame->shares.has_charged && !blame->shares.slice)
        warning("no thread ran on the rails' CPUs while they were measured; record sched and the "
                "rails over the same time");
    shares_write(&blame->shares, intervals_start_ts(&blame->intervals), blame->now_ns);
    if (blame->shares.slice && !blame->shares.has_header)
        fail(SECTIONS_UNMEASURED);
}

void railblame_run(Source *source, RailblameOptions options)
{
    Railblame blame = {.source = source,
                       .rails = options.rails,
                       .intervals = intervals_make(options.every_ns),
                       .owners = owners_make(options.group),
                       .sections = sections_make(options.slice),
                       .sampled = RANGE_EMPTY};
    blame.sections.is_one_window = true;
    blame.runs = (CpuRuns){.queue = &blame.queue,
                           .traced_until_ns = -RANGE_MAX_NS,
                           .suspended_until_ns = -RANGE_MAX_NS};
    blame.shares = (EnergyShares){
        .owners = &blame.owners, .every_ns = blame.intervals.every_ns, .slice = options.slice};
    Kinds kinds =
        ONLY(SCHED) | ONLY(SLICE) | ONLY(COUNTER) | ONLY(RAIL) | ONLY(CPU) | ONLY(PROCESS);
    source_start(source, (Request){.kinds = kinds | (options.every_ns ? ONLY(META) : 0),
                                   .unwarned = options.slice ? 0 : ONLY(SLICE),
                                   .columns = "dur cpu tid pid process name value",
                                   .takes_counter = is_cpu_frequency,
                                   .takes_track = options.slice ? NULL : suspend_is_track,
                                   .needs_one_recording = true});
    for (const Row *row; (row = source_next(source));)
        read_row(&blame, row);
    finish(&blame);
    cpu_rails_free(&blame.rails);
    event_queue_free(&blame.queue);
    owners_free(&blame.owners);
    sections_free(&blame.sections);
    shares_free(&blame.shares);
    intern_free(&blame.rail_names);
    free(blame.runs.cpus.items);
    free(blame.meter_of_rail.items);
    free(blame.meters.items);
}
