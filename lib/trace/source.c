#include "trace/source.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/parse.h"

void source_start(Source *source, Request request)
{
    source->request = request;
    source->trace = source->range = (Range){ROW_NONE, ROW_NONE};
    source->first_ts = ROW_NONE;
    source->latest_ts = -RANGE_MAX_NS;
    source->methods->start(source);
}

void source_fail(const Source *source, const char *format, ...)
{
    char message[FAIL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (source->methods->fail)
        source->methods->fail(source, message);
    fail("%s: %s", source->name, message);
}

void source_require(const Source *source, const char *column, const char *remedy)
{
    if (source->methods->require)
        source->methods->require(source, column, remedy);
}

static void check_range(const Source *source, const char *what, int64_t ns)
{
    if (ns < -RANGE_MAX_NS || ns > RANGE_MAX_NS)
        source_fail(source,
                    "the %s %" PRId64
                    " is out of range, at more than 70 years; give times in nanoseconds",
                    what, ns);
}

static __attribute__((noinline)) void fail_time(const Source *source, const Row *row)
{
    check_range(source, "ts", row->ts);
    check_range(source, "dur", row->dur);
    source_fail(source, "this row is earlier than the one before; give one trace at a time, with "
                        "its rows sorted by ts");
}

static void take_meta(Source *source, const MetaRow *meta)
{
    const struct {
        const char *name;
        int64_t *ts;
    } times[] = {{"trace_start", &source->trace.ts},
                 {"trace_end", &source->trace.end},
                 {"range_start", &source->range.ts},
                 {"range_end", &source->range.end}};
    Range before = source->trace;
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (text_is(meta->name, times[i].name) && parse_int(meta->text, times[i].ts) &&
            !(source->request.unchecked & ONLY(META)))
            check_range(source, times[i].name, *times[i].ts);
    double gap_ns = (double)source->trace.ts - (double)before.end;
    if (source->request.needs_one_recording && before.end != ROW_NONE && gap_ns > MAX_PIECE_GAP_NS)
        source_fail(
            source,
            "this is the table of another recording, %.0f s later; " SEPARATE_RECORDINGS_REMEDY,
            gap_ns / 1e9);
}

static bool is_of_separate_recordings(const LossRow *loss)
{
    return text_is(text_trim(loss->name), LOSS_SEPARATE_RECORDINGS);
}

void source_describe_loss(const LossRow *loss, char message[FAIL_MESSAGE_SIZE])
{
    snprintf(message, FAIL_MESSAGE_SIZE, "%s%.*s",
             is_of_separate_recordings(loss)
                 ? ""
                 : "the trace lost data, so this answer may be incomplete: ",
             (int)MIN(loss->text.size, FAIL_MESSAGE_SIZE), loss->text.data);
}

static void warn_of_loss(Source *source, const LossRow *loss)
{
    Kinds warned = source->request.kinds & ~source->request.unwarned & ~ONLY(META);
    if (is_of_separate_recordings(loss) && source->request.needs_one_recording)
        source_fail(source, "these are separate recordings; " SEPARATE_RECORDINGS_REMEDY);
    source->lost |= loss->affects;
    size_t known = intern_count(&source->warnings);
    if (loss->affects & warned && intern_add(&source->warnings, loss->text) == known) {
        char message[FAIL_MESSAGE_SIZE];
        source_describe_loss(loss, message);
        warning("%s", message);
    }
}

const Row *source_next(Source *source)
{
    const Row *row = &source->row;
    while (source->methods->next(source)) {
        if (TIMED_KINDS >> row->kind & 1) {
            if (source->request.unchecked >> row->kind & 1)
                return row;
            if (row->ts < source->latest_ts || row->ts > RANGE_MAX_NS || row->dur > RANGE_MAX_NS)
                fail_time(source, row);
            source->latest_ts = row->ts;
            return row;
        }
        if (row->kind == KIND_META)
            take_meta(source, &row->meta);
        if (row->kind == KIND_LOSS)
            warn_of_loss(source, &row->loss);
        if (source->request.kinds >> row->kind & 1)
            return row;
    }
    return NULL;
}

int64_t source_integer(const Source *source)
{
    if (isnan(source->row.value.real))
        source_fail(source, "column value is empty; this row needs a number there");
    if (source->row.value.type != VALUE_INTEGER)
        source_fail(source, "the value is not a whole number of 64 bits; correct the cell");
    return source->row.value.integer;
}

uint32_t source_add_task(Source *source, Task task)
{
    return (uint32_t)(KEYED_AT(&source->tasks, &(TaskRecord){task}) - source->tasks.items);
}

uint32_t source_add_series(Source *source, Series series)
{
    return (uint32_t)(KEYED_AT(&source->series, &(SeriesRecord){series}) - source->series.items);
}

void source_close(Source *source)
{
    source->methods->close(source);
    names_free(&source->names);
    KEYED_FREE(&source->tasks);
    KEYED_FREE(&source->series);
    intern_free(&source->warnings);
    free(source);
}
