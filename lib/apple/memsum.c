// memsum: each process's footprint, as a source of the counters that memsum follows on Android.
#include "apple/answers.h"
#include "apple/recording.h"

typedef struct {
    int64_t ts, bytes;
    AppleProcess process;
} Footprint;

typedef struct {
    Source source;
    ARRAY(Footprint) footprints;
    size_t next;
} FootprintSource;

// Instruments counts from the start of the run.
static void start(Source *source)
{
    source->trace.ts = 0;
}

static bool next(Source *source)
{
    FootprintSource *from = (FootprintSource *)source;
    if (from->next == from->footprints.count)
        return false;
    const Footprint *footprint = &from->footprints.items[from->next++];
    Series series = {.pid = footprint->process.pid,
                     .process = names_add_cell(&source->names, footprint->process.name),
                     .name = names_add_cell(&source->names, TEXT(FOOTPRINT_COUNTER))};
    source->row = (Row){KIND_COUNTER, source_add_series(source, series), footprint->ts, ROW_OPEN,
                        .value = {VALUE_INTEGER, footprint->bytes, (double)footprint->bytes}};
    return true;
}

static void close_source(Source *source)
{
    free(((FootprintSource *)source)->footprints.items);
}

static int earliest_first(const void *left, const void *right)
{
    const Footprint *a = left;
    const Footprint *b = right;
    return FIRST_ORDER(COMPARE(a->ts, b->ts), COMPARE(a->process.pid, b->process.pid),
                       COMPARE(a->bytes, b->bytes));
}

static void read_footprints(FootprintSource *from, AppleRecording *recording, const char *process)
{
    Cursor row = recording_read(recording, INSTRUMENTS_MEMORY);
    int size = cursor_require(&row, "memory_physical_footprint");
    cursor_require(&row, "pid");
    while (cursor_next(&row))
        if (cursor_number(&row, size) >= 0 && row.process.pid != ROW_NONE)
            ARRAY_PUSH(&from->footprints,
                       (Footprint){row.ts, cursor_number(&row, size), row.process});
    if (from->footprints.count == 0)
        instruments_fail_unrecorded(recording->file, INSTRUMENTS_MEMORY,
                                    "there is no sample of any process's footprint");
    Selector processes = recording_choose(recording, process);
    size_t count = 0;
    for (size_t i = 0; i < from->footprints.count; i++)
        if (apple_is_chosen(&processes, from->footprints.items[i].process))
            from->footprints.items[count++] = from->footprints.items[i];
    from->footprints.count = count;
    selector_require_match(&processes);
    selector_free(&processes);
    ARRAY_SORT(&from->footprints, earliest_first);
}

void apple_memsum(InstrumentsTables tables, MemsumOptions options)
{
    static const SourceMethods methods = {start, next, close_source, NULL, NULL};
    AppleRecording recording = recording_open(tables, INSTRUMENTS_MEMORY);
    FootprintSource *from = NEW(FootprintSource);
    from->source = (Source){.methods = &methods, .name = recording.file};
    read_footprints(from, &recording, options.process);
    memsum_write_sizes(&from->source, (MemsumOptions){.every_ns = options.every_ns});
    source_close(&from->source);
    recording_close(&recording);
}
