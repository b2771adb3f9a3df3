#include "stack/samples.h"

#include <inttypes.h>

#include "tsv/number.h"

enum { KIND_SAMPLE, KIND_META };

// The first of the names that the table has.
static int find_column(const TsvReader *table, const char *const *names)
{
    int column = TSV_ABSENT;
    while (column == TSV_ABSENT && *names)
        column = tsv_column(table, *names++);
    return column;
}

static bool has_range(const SampleOptions *options)
{
    return options->from_ns > 0 || options->to_ns < INT64_MAX;
}

static void find_columns(SampleReader *samples)
{
    const TsvReader *table = samples->table;
    const SampleOptions *options = &samples->options;
    samples->column.ts = has_range(options) ? tsv_require(table, "ts", "--from and --to need it")
                                            : tsv_column(table, "ts");
    samples->column.cpu = find_column(table, (const char *[]){"cpu", "core", "core_index", NULL});
    if (samples->column.cpu == TSV_ABSENT && options->cpu != SAMPLES_ANY_CPU)
        tsv_require(table, "cpu", "--cpu needs it");
    samples->column.pid = tsv_column(table, "pid");
    samples->column.tid = tsv_column(table, "tid");
    samples->column.process = tsv_column(table, "process");
    samples->column.thread = tsv_column(table, "thread");
    samples->column.name = tsv_column(table, "name");
    samples->column.text = tsv_column(table, "text");
    samples->column.state =
        options->takes_all_states
            ? TSV_ABSENT
            : find_column(table, (const char *[]){"thread_state", "state", NULL});
    samples->column.weight = options->counts_rows ? TSV_ABSENT : tsv_column(table, "weight");
    if (options->weight_column)
        samples->column.weight =
            tsv_require(table, options->weight_column, "give --weight one of those");
    bool is_usual = samples->column.weight != TSV_ABSENT &&
                    strcmp(tsv_column_name(table, samples->column.weight), "weight") == 0;
    samples->column.weight_unit = is_usual ? tsv_column(table, "weight_unit") : TSV_ABSENT;
    if (samples->column.weight == TSV_ABSENT)
        buffer_append(&samples->unit, TEXT("samples"));
    else if (!is_usual)
        buffer_append(&samples->unit, text_of(tsv_column_name(table, samples->column.weight)));
}

static int kind_of(void *context, Text kind)
{
    (void)context;
    return text_is(kind, "sample") ? KIND_SAMPLE : text_is(kind, "meta") ? KIND_META : TSV_SKIP;
}

SampleReader samples_open(TsvReader *table, SampleOptions options)
{
    SampleReader samples = {.table = table,
                            .options = options,
                            .stack = frame_find_columns(table, options.stack_column),
                            .processes = selector_make("process", options.process),
                            .threads = selector_make("thread", options.thread),
                            // Instruments counts from the start of the run.
                            .knows_start = tsv_column(table, "kind") == TSV_ABSENT};
    find_columns(&samples);
    tsv_take_kinds(table, kind_of, NULL);
    return samples;
}

static void read_meta(SampleReader *samples)
{
    if (!text_is(tsv_trimmed(samples->table, samples->column.name), "trace_start"))
        return;
    samples->start_ts = tsv_int_or(samples->table, samples->column.text, 0);
    samples->knows_start = samples->column.text != TSV_ABSENT;
}

static bool is_in_range(SampleReader *samples)
{
    if (!has_range(&samples->options))
        return true;
    int64_t ts = tsv_int(samples->table, samples->column.ts);
    if (!samples->knows_start)
        samples->start_ts = ts;
    samples->knows_start = true;
    __int128_t ns = (__int128_t)ts - samples->start_ts;
    return MAX(ns, 0) >= samples->options.from_ns && ns < samples->options.to_ns;
}

static bool is_selected(TsvReader *table, Selector *selector, int name, int id)
{
    return !selector->pattern || selector_matches(selector, tsv_trimmed(table, name),
                                                  tsv_int_or(table, id, SELECTOR_NO_ID));
}

static bool is_chosen(SampleReader *samples)
{
    TsvReader *table = samples->table;
    int64_t cpu = samples->options.cpu;
    bool is_in_time = is_in_range(samples);
    if (!is_selected(table, &samples->processes, samples->column.process, samples->column.pid) ||
        !is_selected(table, &samples->threads, samples->column.thread, samples->column.tid) ||
        !is_in_time ||
        (cpu != SAMPLES_ANY_CPU && tsv_int_or(table, samples->column.cpu, SAMPLES_ANY_CPU) != cpu))
        return false;
    Text state = tsv_cell(table, samples->column.state);
    bool is_running = state.size == 0 || text_equal(state, TEXT("Running")) ||
                      text_is_any_case(text_trim(state), "Running");
    samples->not_running += !is_running;
    return is_running;
}

static void check_unit(SampleReader *samples)
{
    Text known = buffer_text(&samples->unit);
    Text unit = tsv_cell(samples->table, samples->column.weight_unit);
    if (text_equal(unit, known) || (unit = text_trim(unit)).size == 0 || text_equal(unit, known))
        return;
    if (known.size > 0)
        tsv_fail(samples->table,
                 "this weight is in %.*s and the ones before it in %.*s, so they cannot be added; "
                 "keep the rows of one weight_unit, or give --count",
                 TEXT_ARGS(unit), TEXT_ARGS(known));
    buffer_append(&samples->unit, unit);
}

static void read_weight(SampleReader *samples)
{
    TsvReader *table = samples->table;
    int column = samples->column.weight;
    samples->weight = column == TSV_ABSENT ? 1 : tsv_int_or(table, column, 0);
    samples->weightless += column != TSV_ABSENT && tsv_cell(table, column).size == 0;
    if (samples->weight < 0)
        tsv_fail(table, "the weight %" PRId64 " is negative; correct it", samples->weight);
    if (__builtin_add_overflow(samples->total_weight, samples->weight, &samples->total_weight))
        tsv_fail(table, "the weights add up to more than 63 bits; give --count");
    check_unit(samples);
}

static void check_outcome(const SampleReader *samples)
{
    const char *file = tsv_file_name(samples->table);
    if (samples->seen == 0)
        fail("%s: the table has no samples; %s", file,
             tsv_column(samples->table, "kind") == TSV_ABSENT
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
    while (tsv_next(samples->table)) {
        if (tsv_kind(samples->table) == KIND_META) {
            read_meta(samples);
            continue;
        }
        samples->seen++;
        if (is_chosen(samples)) {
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
