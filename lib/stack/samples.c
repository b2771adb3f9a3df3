#include "stack/samples.h"

#include <inttypes.h>

static bool has_range(const SampleOptions *options)
{
    return options->from_ns > 0 || options->to_ns < INT64_MAX;
}

// Such a cell may be anything, as in a table of `xct2tsv -f`.
static uint64_t unused_columns(const SampleOptions *options)
{
    uint64_t where = (has_range(options) ? 0 : COLUMN_BIT(TS)) |
                     (options->cpu != SAMPLES_ANY_CPU ? 0 : COLUMN_BIT(CPU)) |
                     (options->process ? 0 : COLUMN_BIT(PID) | COLUMN_BIT(PROCESS)) |
                     (options->thread ? 0 : COLUMN_BIT(TID) | COLUMN_BIT(THREAD));
    return COLUMN_BIT(DUR) | (options->lists_samples ? 0 : where) |
           (options->counts_rows ? COLUMN_BIT(WEIGHT) : 0);
}

SampleReader samples_open(Source *source, SampleOptions options)
{
    source_start(source, (Request){.kinds = ONLY(SAMPLE) | (has_range(&options) ? ONLY(META) : 0),
                                   .unchecked = ALL_KINDS,
                                   .only_kind = KIND_SAMPLE,
                                   .allows_no_ts = !has_range(&options),
                                   .ignored = unused_columns(&options),
                                   .stack_column = options.stack_column,
                                   .weight_column = options.weight_column});
    source_require(source, "stack",
                   options.stack_column ? "give --stack one of those"
                                        : "give it a table such as time-profile, or a trace");
    if (has_range(&options))
        source_require(source, "ts", "--from and --to need it");
    if (options.cpu != SAMPLES_ANY_CPU)
        source_require(source, "cpu", "--cpu needs it");
    if (options.weight_column)
        source_require(source, "weight", "give --weight one of those");
    SampleReader samples = {.source = source,
                            .options = options,
                            .sample = &source->row.sample,
                            .processes = selector_make("process", options.process),
                            .threads = selector_make("thread", options.thread),
                            // Instruments counts from the start of the run.
                            .start_ts = source_has(source, COLUMN_KIND) ? ROW_NONE : 0,
                            .has_weights =
                                !options.counts_rows && source_has(source, COLUMN_WEIGHT)};
    if (!samples.has_weights)
        buffer_append(&samples.unit, TEXT("samples"));
    return samples;
}

static bool is_in_range(SampleReader *samples, int64_t ts)
{
    if (!has_range(&samples->options))
        return true;
    if (samples->start_ts == ROW_NONE)
        samples->start_ts = samples->source->trace.ts != ROW_NONE ? samples->source->trace.ts : ts;
    __int128_t ns = (__int128_t)ts - samples->start_ts;
    return MAX(ns, 0) >= samples->options.from_ns && ns < samples->options.to_ns;
}

static bool is_selected(const Source *source, Selector *selector, Name name, int64_t id)
{
    return !selector->pattern || selector_matches(selector, text_trim(source_text(source, name)),
                                                  id == ROW_NONE ? SELECTOR_NO_ID : id);
}

static bool is_chosen(SampleReader *samples, const Row *row)
{
    const Task *task = source_task(samples->source, row->owner);
    int64_t cpu = samples->options.cpu;
    bool is_in_time = is_in_range(samples, row->ts);
    if (!is_selected(samples->source, &samples->processes, task->process, task->pid) ||
        !is_selected(samples->source, &samples->threads, task->thread, task->tid) || !is_in_time ||
        (cpu != SAMPLES_ANY_CPU && row->sample.cpu != cpu))
        return false;
    bool is_taken = samples->options.takes_all_states || row_sample_is_running(row);
    samples->not_running += !is_taken;
    return is_taken;
}

static void check_unit(SampleReader *samples, Text unit)
{
    Text known = buffer_text(&samples->unit);
    if (text_equal(unit, known) || (unit = text_trim(unit)).size == 0 || text_equal(unit, known))
        return;
    if (known.size > 0)
        source_fail(samples->source,
                    "this weight is in %.*s and the ones before it in %.*s, so they cannot be "
                    "added; keep the rows of one weight_unit, or give --count",
                    TEXT_ARGS(unit), TEXT_ARGS(known));
    buffer_append(&samples->unit, unit);
}

static void read_weight(SampleReader *samples)
{
    int64_t weight = samples->has_weights ? samples->sample->weight : 1;
    samples->weightless += weight == ROW_NONE;
    samples->weight = weight == ROW_NONE ? 0 : weight;
    if (samples->weight < 0)
        source_fail(samples->source, "the weight %" PRId64 " is negative; correct it", weight);
    if (__builtin_add_overflow(samples->total_weight, samples->weight, &samples->total_weight))
        source_fail(samples->source, "the weights add up to more than 63 bits; give --count");
    if (samples->has_weights)
        check_unit(samples, samples->sample->weight_unit);
}

static void check_outcome(const SampleReader *samples)
{
    const char *file = samples->source->name;
    if (samples->seen == 0)
        fail("%s: there are no samples; %s", file,
             !source_has(samples->source, COLUMN_KIND)
                 ? "record with Time Profiler or CPU Profiler while the target is busy"
                 : "record with the data source linux.perf, and keep sample among the kinds of -k");
    selector_require_match(&samples->processes);
    selector_require_match(&samples->threads);
    if (samples->taken == 0 && samples->not_running > 0)
        fail("%s: none of the %" PRIu64 " samples is of a running thread; give --all-states", file,
             samples->not_running);
    if (samples->taken == 0)
        fail("%s: none of the %" PRIu64 " samples is on that CPU or in that time; widen --cpu, "
             "--from or --to",
             file, samples->seen);
    if (samples->weightless == samples->taken)
        fail("%s: no sample has a weight; give --count", file);
    if (samples->weightless > 0)
        warning("%" PRIu64 " of %" PRIu64 " samples have no weight, and add nothing; "
                "--count counts them all",
                samples->weightless, samples->taken);
}

bool samples_next(SampleReader *samples)
{
    for (const Row *row; (row = source_next(samples->source));) {
        if (row->kind != KIND_SAMPLE)
            continue;
        samples->seen++;
        if (is_chosen(samples, row)) {
            samples->taken++;
            read_weight(samples);
            return true;
        }
    }
    check_outcome(samples);
    return false;
}

void samples_close(SampleReader *samples)
{
    selector_free(&samples->processes);
    selector_free(&samples->threads);
    buffer_free(&samples->unit);
}
