#include "stack/samples.h"

#include <inttypes.h>

static const struct {
    Kind kind;
    const char *plural, *remedy;
} kinds[] = {
    [SAMPLES_OF_CPU] = {KIND_SAMPLE, "samples", "record with the data source linux.perf"},
    [SAMPLES_OF_HEAP] = {KIND_ALLOC, "allocations",
                         "record with the data source android.heapprofd"},
    [SAMPLES_OF_SLICES] = {KIND_SLICE, "slices", "record atrace categories and atrace_apps"},
    [SAMPLES_OF_ANY] = {KIND_SAMPLE, "samples", "record with the data source linux.perf"},
};

// Such a cell may be anything, as in a table of `xct2tsv -f`.
static uint64_t unused_columns(const SampleOptions *options)
{
    uint64_t where = (range_option_is_set(options->range) ? 0 : COLUMN_BIT(TS)) |
                     (options->cpu != SAMPLES_ANY_CPU ? 0 : COLUMN_BIT(CPU)) |
                     (options->process ? 0 : COLUMN_BIT(PID) | COLUMN_BIT(PROCESS)) |
                     (options->thread ? 0 : COLUMN_BIT(TID) | COLUMN_BIT(THREAD));
    return COLUMN_BIT(DUR) | (options->lists_samples ? 0 : where) |
           (options->counts_rows ? COLUMN_BIT(WEIGHT) : 0);
}

static Request request_of(const Source *source, const SampleOptions *options)
{
    Kinds summed = (Kinds)1 << kinds[options->kind].kind;
    uint64_t of_slices = COLUMN_BIT(TS) | COLUMN_BIT(DUR) | COLUMN_BIT(TID) | COLUMN_BIT(NAME);
    if (options->kind == SAMPLES_OF_ANY)
        summed |= ONLY(ALLOC) | ((source->columns & of_slices) == of_slices ? ONLY(SLICE) : 0);
    uint64_t used = summed & ONLY(SLICE) ? of_slices | COLUMN_BIT(PID) : 0;
    bool has_range = range_option_is_set(options->range);
    return (Request){.kinds = summed | ONLY(LOSS) | (has_range ? ONLY(META) : 0),
                     .unwarned = ALL_KINDS,
                     .unchecked = ALL_KINDS,
                     .only_kind = kinds[options->kind].kind,
                     .allows_no_ts = !has_range,
                     .ignored = unused_columns(options) & ~used,
                     .stack_column = options->stack_column,
                     .weight_column = options->weight_column};
}

static void require_columns(const Source *source, const SampleOptions *options, SampleKind kind)
{
    static const char *const of_slices[] = {"ts", "dur", "tid", "name"};
    if (kind == SAMPLES_OF_SLICES)
        for (size_t i = 0; i < COUNT_OF(of_slices); i++)
            source_require(source, of_slices[i], "slices need it");
    else
        source_require(source, "stack",
                       options->stack_column ? "give --stack one of those"
                                             : "give it a table such as time-profile, or a trace");
    if (range_option_is_set(options->range))
        source_require(source, "ts", "--from and --to need it");
    if (options->cpu != SAMPLES_ANY_CPU)
        source_require(source, "cpu", "--cpu needs it");
    if (options->weight_column)
        source_require(source, "weight", "give --weight one of those");
}

SampleReader samples_open(Source *source, SampleOptions options)
{
    if (options.kind == SAMPLES_OF_ANY && !source_has(source, COLUMN_KIND))
        options.kind = SAMPLES_OF_CPU;
    if (options.kind != SAMPLES_OF_CPU && !source_has(source, COLUMN_KIND) &&
        source_has(source, COLUMN_STATE) && source_has(source, COLUMN_STACK))
        fail("%s: this table has samples, and no %s; leave out -k", source->name,
             kinds[options.kind].plural);
    source_start(source, request_of(source, &options));
    if (options.kind != SAMPLES_OF_ANY)
        require_columns(source, &options, options.kind);
    return (SampleReader){.source = source,
                          .options = options,
                          .sample = &source->row.sample,
                          .kind = SAMPLES_OF_ANY};
}

static int64_t resolve_time(TimeOption time, int64_t start_ts)
{
    __int128_t ts = (__int128_t)time.ns + (time.is_ts ? 0 : start_ts);
    return (int64_t)MIN(ts, INT64_MAX);
}

static void forget_rows(SampleReader *samples)
{
    samples->tally = (SampleTally){.seen = samples->tally.seen};
    samples->unit.size = 0;
    if (samples->kind == SAMPLES_OF_SLICES && !samples->options.counts_rows)
        buffer_append(&samples->unit, TEXT("ns"));
    else if (!samples->has_weights)
        buffer_append(&samples->unit, text_of(kinds[samples->kind].plural));
}

static void start_kind(SampleReader *samples, SampleKind kind)
{
    const Source *source = samples->source;
    const SampleOptions *options = &samples->options;
    require_columns(source, options, kind);
    samples->kind = kind;
    samples->has_weights = !options->counts_rows && source_has(source, COLUMN_WEIGHT);
    selector_free(&samples->processes);
    selector_free(&samples->threads);
    samples->processes = selector_make("process", options->process);
    samples->threads = selector_make("thread", options->thread);
    // Instruments counts from the start of the run.
    int64_t start_ts = !source_has(source, COLUMN_KIND) ? 0
                       : source->trace.ts != ROW_NONE   ? source->trace.ts
                                                        : source->row.ts;
    TimeOption from = options->range.from;
    TimeOption to = options->range.to;
    samples->range = (Range){from.ns || from.is_ts ? resolve_time(from, start_ts) : INT64_MIN,
                             to.typed ? resolve_time(to, start_ts) : INT64_MAX};
    samples->tally.seen = 0;
    forget_rows(samples);
}

static bool is_selected(SampleReader *samples, Selector *selector, Name name, int64_t id)
{
    if (!selector->pattern)
        return true;
    Text text = text_trim(source_text(samples->source, name));
    if (selector_prefer_equal(selector, text))
        forget_rows(samples);
    return selector_matches(selector, text, id == ROW_NONE ? SELECTOR_NO_ID : id);
}

// A slice that lasts into the range is in it too.
static bool is_in_range(Range range, const Row *row)
{
    bool lasts_into_it =
        row->kind == KIND_SLICE && (row->dur < 0 || (__int128_t)row->ts + row->dur > range.ts);
    return (row->ts >= range.ts || lasts_into_it) &&
           (row->ts < range.end || range.end == INT64_MAX);
}

static bool is_chosen(SampleReader *samples, const Row *row)
{
    const Task *task = source_task(samples->source, row->owner);
    int64_t cpu = samples->options.cpu;
    if (!is_selected(samples, &samples->processes, task->process, task->pid) ||
        !is_selected(samples, &samples->threads, task->thread, task->tid) ||
        !is_in_range(samples->range, row))
        return false;
    if (row->kind != KIND_SAMPLE)
        return true;
    if (cpu != SAMPLES_ANY_CPU && row->sample.cpu != cpu)
        return false;
    bool is_taken = samples->options.takes_all_states || row_sample_is_running(row);
    samples->tally.not_running += !is_taken;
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

// A slice's is its time within the range, that of its children included.
static int64_t weight_of(SampleReader *samples, const Row *row)
{
    if (row->kind == KIND_SLICE) {
        if (row->ts < -RANGE_MAX_NS || row->ts > RANGE_MAX_NS || row->dur > RANGE_MAX_NS)
            source_fail(samples->source, "this slice's ts is empty, or its time is out of range, "
                                         "at more than 70 years; give times in nanoseconds");
        if (row->dur < 0)
            return ROW_NONE;
        return samples->options.counts_rows ? 1
                                            : range_overlap_ns(row_range(row, 0), samples->range);
    }
    if (!samples->has_weights)
        return 1;
    int64_t weight = row->sample.weight;
    if (weight < 0 && weight != ROW_NONE && row->kind == KIND_SAMPLE)
        source_fail(samples->source, "the weight %" PRId64 " is negative; correct it", weight);
    check_unit(samples, row->sample.weight_unit);
    return weight;
}

static void take_row(SampleReader *samples, const Row *row)
{
    SampleTally *tally = &samples->tally;
    int64_t weight = weight_of(samples, row);
    tally->taken++;
    tally->weightless += weight == ROW_NONE;
    samples->weight = weight == ROW_NONE ? 0 : weight;
    if (__builtin_add_overflow(tally->weight, imaxabs(samples->weight), &tally->weight))
        source_fail(samples->source, "the weights add up to more than 63 bits; give --count");
}

static _Noreturn void fail_without_rows(const SampleReader *samples, SampleKind kind)
{
    const Source *source = samples->source;
    if (source_has(source, COLUMN_KIND))
        fail("%s: there are no %s; %s, and keep %s among the kinds of pftrace2tsv -k%s",
             source->name, kinds[kind].plural, kinds[kind].remedy, kinds_name(kinds[kind].kind),
             kind == SAMPLES_OF_ANY ? "; allocations or slices would do too" : "");
    fail("%s: there are no %s; record with Time Profiler or CPU Profiler while the target is busy",
         source->name, kinds[kind].plural);
}

static void check_weights(const SampleReader *samples)
{
    const SampleTally *tally = &samples->tally;
    const char *file = samples->source->name;
    bool of_slices = samples->kind == SAMPLES_OF_SLICES;
    if (tally->weightless == tally->taken)
        fail("%s: %s", file,
             of_slices ? "none of the slices ended; record for longer"
                       : "no sample has a weight; give --count");
    if (tally->weightless > 0)
        warning("%" PRIu64 " of %" PRIu64 " %s", tally->weightless, tally->taken,
                of_slices ? "slices never ended, and have no time of their own"
                          : "samples have no weight, and add nothing; --count counts them all");
}

static void check_outcome(const SampleReader *samples)
{
    const SampleTally *tally = &samples->tally;
    const char *file = samples->source->name;
    SampleKind kind = tally->seen > 0 ? samples->kind : samples->options.kind;
    const Intern *losses = &samples->losses[kind == SAMPLES_OF_ANY ? SAMPLES_OF_CPU : kind];
    for (uint32_t i = 0; i < intern_count(losses); i++)
        warning("%s", intern_text(losses, i).data);
    if (tally->seen == 0)
        fail_without_rows(samples, kind);
    selector_require_match(&samples->processes);
    if (samples->options.thread && kind == SAMPLES_OF_HEAP)
        fail("%s: a heap profile does not tell threads apart; leave out -t", file);
    selector_require_match(&samples->threads);
    if (tally->taken == 0 && tally->not_running > 0)
        fail("%s: none of the %" PRIu64 " samples is of a running thread; give --all-states", file,
             tally->not_running);
    if (tally->taken == 0)
        fail("%s: none of the %" PRIu64 " %s is %s--from or --to", file, tally->seen,
             kinds[kind].plural,
             kind == SAMPLES_OF_CPU ? "on that CPU or in that time; widen --cpu, "
                                    : "in that time; widen ");
    check_weights(samples);
}

static void note_loss(SampleReader *samples, const LossRow *loss)
{
    char message[FAIL_MESSAGE_SIZE];
    source_describe_loss(loss, message);
    for (SampleKind kind = 0; kind < SAMPLES_OF_ANY; kind++)
        if (loss->affects >> kinds[kind].kind & 1)
            intern_add(&samples->losses[kind], text_of(message));
}

// SAMPLES_OF_ANY for a row that is not added up.
static SampleKind kind_of(const Row *row)
{
    SampleKind kind = SAMPLES_OF_CPU;
    while (kind < SAMPLES_OF_ANY && row->kind != kinds[kind].kind)
        kind++;
    return kind;
}

bool samples_next(SampleReader *samples)
{
    for (const Row *row; (row = source_next(samples->source));) {
        if (row->kind == KIND_LOSS)
            note_loss(samples, &row->loss);
        SampleKind kind = kind_of(row);
        if (kind == SAMPLES_OF_ANY || kind > samples->kind)
            continue;
        if (kind < samples->kind)
            start_kind(samples, kind);
        samples->tally.seen++;
        if (is_chosen(samples, row)) {
            take_row(samples, row);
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
    for (size_t i = 0; i < COUNT_OF(samples->losses); i++)
        intern_free(&samples->losses[i]);
}
