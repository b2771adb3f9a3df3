// Every table that sums up a run. To add one, write a function that calls its analysis as its
// filter does, and give it an entry below; summary.h explains the fields.
#include "android/hangblame.h"
#include "android/jankblame.h"
#include "android/janksum.h"
#include "android/names.h"
#include "android/startblame.h"
#include "android/startsum.h"
#include "apple/answers.h"
#include "blame/sliceblame.h"
#include "blame/waitsum.h"
#include "gpu/gpuagg.h"
#include "import/import.h"
#include "memory/memsum.h"
#include "power/freqsum.h"
#include "power/railblame.h"
#include "power/railsum.h"
#include "stack/stacksum.h"
#include "stack/views.h"
#include "summary/worst.h"
#include "timeline/cpusum.h"
#include "timeline/slicesum.h"
#include "trace/print.h"
#include "tsv/writer.h"

static void write_rows(const SummaryInput *input)
{
    Columns columns = kinds_choose_columns((Kinds)input->variant, NULL);
    print_table(input->source, (Kinds)input->variant, &columns);
}

static void write_rails(const SummaryInput *input)
{
    railsum_run(input->source, (RailsumOptions){.group = (RailsumGroup)input->variant});
}

static void write_power(const SummaryInput *input)
{
    railsum_run(input->source, (RailsumOptions){RAILSUM_SUBSYSTEM, .every_ns = 250 * NS_PER_MS});
}

static void write_blame(const SummaryInput *input)
{
    railblame_run(input->source, (RailblameOptions){0});
}

static void write_freq(const SummaryInput *input)
{
    freqsum_run(input->source, (FreqsumOptions){0});
}

static void write_memory(const SummaryInput *input)
{
    memsum_write_sizes(input->source, (MemsumOptions){0});
}

static void write_start(const SummaryInput *input)
{
    startsum_write(input->timeline, NULL);
}

static void write_launch(const SummaryInput *input)
{
    startblame_write_rows(input->timeline, (StartblameOptions){.to_full_display = input->variant});
}

static void write_hangs(const SummaryInput *input)
{
    hangblame_write(input->timeline, NULL, HANGBLAME_LEAST_NS);
}

static void write_slices(const SummaryInput *input)
{
    slicesum_write(input->timeline, (SlicesumOptions){0});
}

// The '?' stands for a '#', which a makefile would take for a comment.
#define DO_FRAME "Choreographer?doFrame"

static void write_do_frames(const SummaryInput *input)
{
    Engine engine = android_engine(input->timeline);
    sliceblame_write_sums(&engine, (InstanceChoice){.slice = DO_FRAME}, BY_ALL);
}

static bool has_slice(const Sheet *slices, const char *typed)
{
    for (size_t row = 0; row < slices->row_count; row++)
        if (summary_names_slice(typed, sheet_text(slices, row, "slice")))
            return true;
    return false;
}

// One list of slices serves all scenarios, so a run need not have each.
static void write_chosen_slices(const SummaryInput *input)
{
    Sheet slices = summary_read(input->tables, "slices");
    Engine engine = android_engine(input->timeline);
    tsv_write_header(SLICEBLAME_COLUMNS);
    for (size_t i = 0; i < input->slices.count; i++)
        if (has_slice(&slices, input->slices.items[i]))
            sliceblame_write_sums(&engine, (InstanceChoice){.slice = input->slices.items[i]},
                                  BY_ALL);
}

static void write_waits(const SummaryInput *input)
{
    Engine engine = android_engine(input->timeline);
    waitsum_write(&engine, (WaitsumOptions){.causes = waitsum_causes(NULL)});
}

static void write_cpu(const SummaryInput *input)
{
    cpusum_write(input->timeline, NULL, CPUSUM_BY_PROCESS);
}

static void write_frames(const SummaryInput *input)
{
    janksum_write_summary(input->timeline, (JanksumOptions){0});
}

static void write_times(const SummaryInput *input)
{
    janksum_write_frames(input->timeline, (JanksumOptions){0});
}

static void write_causes(const SummaryInput *input)
{
    jankblame_write_causes(input->timeline, (JankblameOptions){0});
}

static void write_breakdown(const SummaryInput *input)
{
    jankblame_write_breakdown(input->timeline, (JankblameOptions){0});
}

static void write_jank(const SummaryInput *input)
{
    jankblame_write_frames(input->timeline, (JankblameOptions){0});
}

static void write_gpu(const SummaryInput *input)
{
    const char **paths = input->exports.items;
    gpuagg_run(input->source ? input->source : import_open((Words){paths, 1}),
               input->exports.count > 1 ? import_open((Words){paths + 1, 1}) : NULL, 0);
}

static void write_profile(const SummaryInput *input, SampleKind kind)
{
    SampleOptions samples = {kind, .process = input->process, .cpu = SAMPLES_ANY_CPU};
    stacksum_run(input->source ? input->source : import_open(input->exports),
                 (StacksumOptions){(StacksumView)input->variant, .samples = samples,
                                   .profile.demangles = true});
}

static void write_stacks(const SummaryInput *input)
{
    write_profile(input, SAMPLES_OF_CPU);
}

static void write_heap(const SummaryInput *input)
{
    write_profile(input, SAMPLES_OF_HEAP);
}

static InstrumentsTables open_exports(const SummaryInput *input)
{
    InstrumentsTables tables = {0};
    if (import_open_either(input->exports, &tables))
        fail("%s: this is no Instruments export; export it with xct-export", *input->exports.items);
    return tables;
}

static void write_apple_impact(const SummaryInput *input)
{
    apple_railsum(open_exports(input), (RailsumOptions){0});
}

static void write_apple_memory(const SummaryInput *input)
{
    apple_memsum(open_exports(input), (MemsumOptions){0});
}

static void write_apple_start(const SummaryInput *input)
{
    apple_startsum(open_exports(input), NULL);
}

static void write_apple_launch(const SummaryInput *input)
{
    apple_startblame(open_exports(input), (StartblameOptions){0});
}

static void write_apple_frames(const SummaryInput *input)
{
    apple_janksum(open_exports(input), (JanksumOptions){0});
}

static void write_apple_causes(const SummaryInput *input)
{
    apple_jankblame_causes(open_exports(input), (JankblameOptions){0});
}

static void write_apple_jank(const SummaryInput *input)
{
    apple_jankblame(open_exports(input), (JankblameOptions){0});
}

static void write_apple_hangs(const SummaryInput *input)
{
    apple_hangblame(open_exports(input), NULL, 0);
}

static void write_apple_slices(const SummaryInput *input)
{
    apple_slicesum(open_exports(input), (SlicesumOptions){0});
}

// The table of contents goes with any export, since it shows one that is of another run.
#define OF_EXPORTS(writer, own, others)                                                            \
    .from_exports = (writer), .schemas = (own), .joined = "toc" others

#define THREAD_SCHEMAS " time-profile thread-state"
#define SIGNPOST_SCHEMAS SCHEMAS_OF_INTERVALS " os-signpost"
#define IMPACT_SCHEMAS "ProcessSubsystemPowerImpact SystemPowerLevel"

#define OF_HITCHES(writer)                                                                         \
    OF_EXPORTS(writer, SCHEMAS_OF_HITCHES,                                                         \
               " hitches-frame-lifetimes potential-hangs" THREAD_SCHEMAS)

#define OF_RAILS(group)                                                                            \
    .from_trace = write_rails, .variant = (group), .key = "name",                                  \
    .signature = "name samples seconds energy_mj avg_mw",                                          \
    .measures = "avg_mw cpu_mw avg_ma energy_mj peak_mw"

#define OF_TIMELINE(writer) .from_trace = (writer), .needs_timeline = true, .takes_process = true

#define OF_STACKS(view)                                                                            \
    .from_trace = write_stacks, .from_exports = write_stacks, .variant = (view),                   \
    .schemas = "time-profile cpu-profile counters-profile time-sample", .takes_process = true

const Summary summary_list[] = {
    {"meta", "pftrace2tsv -k meta", "What was recorded, and on which device?", "kind name text",
     .from_trace = write_rows, .variant = ONLY(META)},

    {"loss", "pftrace2tsv -k loss", "What did the recording lose?",
     "kind ts dur cpu name value text affects", .from_trace = write_rows, .variant = ONLY(LOSS)},

    {"rails", "railsum", "Where did the energy go?", RAILSUM_COLUMNS, OF_RAILS(RAILSUM_RAIL),
     .shown = "label subsystem energy_mj avg_mw share_pct", .title = "rail"},

    {"subsystems", "railsum -g subsystem", "Which subsystems took the energy?", RAILSUM_COLUMNS,
     OF_RAILS(RAILSUM_SUBSYSTEM), .after = "rails", .title = "subsystem", .kept = "avg_mw"},

    {"total", "railsum -g total", "How much power did it take?", RAILSUM_COLUMNS " cpu_mw",
     OF_RAILS(RAILSUM_TOTAL), .after = "rails", .title = "all rails",
     .kept = "avg_mw cpu_mw energy_mj", .headlines = "avg_mw cpu_mw"},

    {"power", "railsum -g subsystem --every 250ms", "When did it take that power?",
     RAILSUM_COLUMNS " ts", .from_trace = write_power, .after = "rails"},

    {"blame", "railblame", "Which processes took the CPU's energy?", RAILBLAME_COLUMNS,
     .from_trace = write_blame, .after = "rails", .signature = "cpu_ms energy_mj avg_mw share_pct",
     .key = "package process thread", .measures = "avg_mw cpu_ms", .is_additive = true,
     .title = "process, by its share of the CPU rails"},

    {"battery", "railsum -g battery", "How fast did the battery drain?",
     RAILSUM_COLUMNS " avg_ma charge_mah", OF_RAILS(RAILSUM_BATTERY), .title = "battery gauge",
     .kept = "avg_mw avg_ma"},

    {"impact", "railsum", "What did the app cost in power, by Instruments' measure?",
     RAILSUM_COLUMNS APPLE_IMPACT_COLUMNS,
     OF_EXPORTS(write_apple_impact, IMPACT_SCHEMAS, " " IMPACT_SCHEMAS),
     .signature = "name samples seconds energy_mj avg_mw process value unit",
     .shown = "process name value unit", .key = "process name", .measures = "value",
     .title = "power impact", .kept = "value"},

    {"freq", "freqsum", "How fast did the clocks run?", FREQSUM_COLUMNS, .from_trace = write_freq,
     .signature = "name cpu state time_ms", .key = "name cpu state", .measures = "time_ms",
     .is_additive = true, .title = "clock, CPU and state"},

    {"memory", "memsum", "How much memory did it take?", MEMSUM_COLUMNS, .from_trace = write_memory,
     OF_EXPORTS(write_apple_memory, SCHEMAS_OF_MEMORY, ""), .takes_process = true,
     .shown = "process measure last_mib peak_mib growth_mib",
     .signature = "process measure peak_mib", .key = "process measure",
     .measures = "peak_mib growth_mib", .title = "memory", .kept = "peak_mib",
     .headlines = "peak_mib"},

    {"start", "startsum", "How long did launches take?", STARTSUM_COLUMNS, OF_TIMELINE(write_start),
     OF_EXPORTS(write_apple_start, "life-cycle-period", ""), .signature = "package type ttid_ms",
     .shown = "package type ttid_ms ttfd_ms", .key = "package type", .measures = "ttid_ms ttfd_ms",
     .title = "launch", .kept = "ttid_ms ttfd_ms", .headlines = "ttid_ms ttfd_ms"},

    {"launch", "startblame", "Why did launches take that long?", STARTBLAME_COLUMNS,
     OF_TIMELINE(write_launch), OF_EXPORTS(write_apple_launch, "life-cycle-period", THREAD_SCHEMAS),
     .after = "start", .signature = "package type time_ms share_pct ts",
     .shown = "phase slice cause culprit time_ms",
     .key = "package type phase slice cause culprit reason", .measures = "time_ms",
     .is_additive = true},

    {"drawn", "startblame --full", "Why did full display take that long?", STARTBLAME_COLUMNS,
     OF_TIMELINE(write_launch), .variant = true, .after = "start"},

    {"frames", "janksum", "How smooth was it?", JANKSUM_COLUMNS, OF_TIMELINE(write_frames),
     OF_EXPORTS(write_apple_frames, SCHEMAS_OF_HITCHES, " hitches-frame-lifetimes"),
     .signature = "process frames janky jank_pct",
     .shown = "process frames janky cpu_p50_ms cpu_p90_ms", .key = "process",
     .measures = "cpu_p50_ms cpu_p90_ms cpu_p99_ms overrun_p50_ms overrun_p90_ms overrun_p99_ms "
                 "dur_p50_ms dur_p90_ms dur_p99_ms jank_pct",
     .title = "frames",
     .kept = "frames jank_pct cpu_p50_ms cpu_p90_ms cpu_p99_ms overrun_p90_ms overrun_p99_ms "
             "hitch_ms_per_s hitch_ms",
     .headlines = "cpu_p50_ms cpu_p90_ms overrun_p90_ms hitch_ms_per_s hitch_ms"},

    {"times", "janksum -f", "How long did each frame take?", JANKSUM_FRAME_COLUMNS,
     OF_TIMELINE(write_times), .after = "frames",
     .signature = "process frame dur_ms cpu_ms budget_ms janky", .key = "process",
     .measures = "cpu_ms dur_ms overrun_ms"},

    {"causes", "jankblame -g cause", "Which causes of jank cost most?", JANKBLAME_CAUSE_COLUMNS,
     OF_TIMELINE(write_causes), OF_HITCHES(write_apple_causes), .after = "frames",
     .signature = "cause frames", .key = "process cause slice culprit",
     .measures = "frames overrun_ms", .is_additive = true, .counts_events = true,
     .title = "cause of jank"},

    {"jank", "jankblame", "Why were frames late?", JANKBLAME_COLUMNS, OF_TIMELINE(write_jank),
     OF_HITCHES(write_apple_jank), .after = "frames", .signature = "frame process cause evidence",
     .shown = "frame overrun_ms cause evidence", .key = "process cause", .measures = "overrun_ms",
     .is_additive = true, .counts_events = true},

    {"worst", "jankblame -x FRAME", "What did the worst frames wait for?", JANKBLAME_SLICE_COLUMNS,
     OF_TIMELINE(worst_write), .after = "jank"},

    {"breakdown", "jankblame -g breakdown", "Where did the time of all frames go?",
     JANKBLAME_BREAKDOWN_COLUMNS, OF_TIMELINE(write_breakdown), .after = "frames",
     .signature = "process frames phase time_ms ms_per_frame",
     .key = "process phase slice cause culprit", .measures = "ms_per_frame", .is_additive = true},

    {"doframe", "sliceblame -s " DO_FRAME, "Where did the UI thread's time go, over all frames?",
     SLICEBLAME_COLUMNS, OF_TIMELINE(write_do_frames), .after = "frames",
     .signature = "process thread window count time_ms",
     .shown = "count slice cause culprit time_ms",
     .key = "process thread window slice cause culprit", .measures = "time_ms",
     .is_additive = true},

    {"hangs", "hangblame", "When did an app not answer, and why?", HANGBLAME_COLUMNS,
     OF_TIMELINE(write_hangs), OF_EXPORTS(write_apple_hangs, "potential-hangs", THREAD_SCHEMAS),
     .signature = "dur_ms process thread type cause evidence",
     .shown = "dur_ms type cause evidence", .key = "process", .measures = "dur_ms",
     .is_additive = true, .counts_events = true, .title = "hangs", .kept = "dur_ms count",
     .headlines = "dur_ms"},

    {"slices", "slicesum", "Which slices took the time?", SLICESUM_COLUMNS,
     OF_TIMELINE(write_slices),
     OF_EXPORTS(write_apple_slices, SIGNPOST_SCHEMAS, " " SIGNPOST_SCHEMAS),
     .signature = "slice count total_ms self_ms",
     .shown = "thread slice count total_ms self_ms p90_ms", .key = "process thread slice",
     .measures = "total_ms self_ms p50_ms p90_ms count", .title = "slice"},

    {"slice", "sliceblame -s SLICE", "Where did the time of the chosen slices go?",
     SLICEBLAME_COLUMNS, OF_TIMELINE(write_chosen_slices), .needs_slices = true, .after = "slices"},

    {"waits", "waitsum", "What did threads wait for?", WAITSUM_COLUMNS, OF_TIMELINE(write_waits),
     .signature = "cause culprit method count total_ms", .shown = "thread count total_ms detail",
     .key = "process thread cause culprit method", .measures = "total_ms count",
     .is_additive = true},

    {"cpu", "cpusum", "Which processes took the CPUs?", CPUSUM_COLUMNS, OF_TIMELINE(write_cpu),
     .signature = "cpu_ms runnable_ms share_pct threads wakeups",
     .shown = "process cpu_ms runnable_ms share_pct", .key = "process thread cluster",
     .measures = "cpu_ms runnable_ms wakeups", .is_additive = true},

    {"benchmark", "", "What did Macrobenchmark measure?", "metric value p50 p90 p95 p99",
     .key = "metric", .measures = "value p50 p90 p95 p99", .title = "Macrobenchmark metric",
     .kept = "value p50 p90 p95 p99", .headlines = "value p50 p90"},

    {"gpu", "gpuagg", "What kept the GPU busy?", GPUAGG_COLUMNS, .from_trace = write_gpu,
     .from_exports = write_gpu, .schemas = "gpu-counter-value metal-gpu-counter-intervals",
     .joined = "gpu-counter-info", .signature = "counter samples mean max",
     .shown = "counter samples mean max p90 unit", .key = "counter", .measures = "mean p90",
     .title = "GPU counter", .kept = "mean"},

    {"heavy", "stacksum -k sample --demangle", "Where did the CPU time go?", VIEW_HEAVY_COLUMNS,
     OF_STACKS(STACKSUM_HEAVY), .signature = "symbol self total",
     .shown = "self_pct total_pct library symbol", .key = "symbol library path file line addr",
     .measures = "self total", .is_additive = true, .title = "function"},

    {"folded", "stacksum -k sample --demangle -v folded", "Through which calls did it go?",
     VIEW_FOLDED_COLUMNS, OF_STACKS(STACKSUM_FOLDED), .after = "heavy", .key = "stack",
     .measures = "weight", .is_additive = true},

    {"chart", "stacksum --demangle -v chart", "How deep were the stacks over time?",
     VIEW_CHART_COLUMNS, OF_STACKS(STACKSUM_CHART), .after = "heavy"},

    {"heap", "stacksum -k alloc --demangle -v folded", "Through which calls was memory kept?",
     VIEW_FOLDED_COLUMNS, .from_trace = write_heap, .variant = STACKSUM_FOLDED,
     .takes_process = true, .key = "stack", .measures = "weight", .is_additive = true,
     .title = "memory that was not freed", .kept = "alloc_mib", .headlines = "alloc_mib"},

    {0},
};
