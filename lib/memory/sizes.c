// Follows the counters of each process's memory.
#include "memory/memsum.h"

#include <inttypes.h>

#include "trace/intervals.h"
#include "tsv/selector.h"
#include "tsv/writer.h"

static const struct {
    const char *name, *counter;
    double unit_bytes;
} measures[] = {
    {"rss", "mem.rss", 1},
    {"anon", "mem.rss.anon", 1},
    {"file", "mem.rss.file", 1},
    {"swap", "mem.swap", 1},
    {"java_heap", JAVA_HEAP_COUNTER, 1024},
    {"gpu", "GPU Memory", 1},
    {"footprint", FOOTPRINT_COUNTER, 1},
};

enum { MEASURE_COUNT = COUNT_OF(measures) };

// In bytes, within the current interval.
typedef struct {
    double first, last, peak;
    bool is_known;
} MemorySize;

typedef struct {
    struct {
        int64_t pid, name;
    } key;
    Text name;
    MemorySize sizes[MEASURE_COUNT];
} ProcessMemory;

typedef struct {
    const ProcessMemory *process;
    double peak; // of any measure
} RankedProcess;

typedef struct {
    Source *source;
    Selector selector;
    Intervals intervals;
    KEYED(ProcessMemory) processes;
    ARRAY(RankedProcess) ranked;
    uint64_t orphans; // values of threads whose process is not known
    bool has_counters;
} MemorySizes;

// MEASURE_COUNT for any other counter.
static size_t measure_of(Text counter)
{
    size_t measure = 0;
    counter = text_trim(counter);
    while (measure < MEASURE_COUNT && !text_is(counter, measures[measure].counter))
        measure++;
    return measure;
}

static bool is_measured(Text counter)
{
    return measure_of(counter) < MEASURE_COUNT;
}

static int by_peak(const void *left, const void *right)
{
    const RankedProcess *a = left;
    const RankedProcess *b = right;
    return FIRST_ORDER(COMPARE(b->peak, a->peak), COMPARE(a->process->key.pid, b->process->key.pid),
                       text_compare(a->process->name, b->process->name));
}

static void write_size(const MemorySizes *sizes, const ProcessMemory *process, size_t measure,
                       int64_t interval_ts)
{
    MemorySize size = process->sizes[measure];
    bool has_ts = sizes->intervals.every_ns > 0;
    tsv_write_header_once(has_ts ? MEMSUM_COLUMNS " ts" : MEMSUM_COLUMNS);
    tsv_put_cell(process->name);
    tsv_put_int(process->key.pid);
    tsv_put_string(measures[measure].name);
    tsv_put_fixed(size.first / BYTES_PER_MIB, 3);
    tsv_put_fixed(size.last / BYTES_PER_MIB, 3);
    tsv_put_fixed(size.peak / BYTES_PER_MIB, 3);
    tsv_put_fixed((size.last - size.first) / BYTES_PER_MIB, 3);
    if (has_ts)
        tsv_put_int(interval_ts);
    tsv_end_row();
}

static void write_interval(MemorySizes *sizes, int64_t interval_ts)
{
    sizes->ranked.count = 0;
    for (size_t i = 0; i < sizes->processes.count; i++) {
        RankedProcess ranked = {&sizes->processes.items[i], 0};
        for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
            ranked.peak = MAX(ranked.peak, ranked.process->sizes[measure].peak);
        ARRAY_PUSH(&sizes->ranked, ranked);
    }
    ARRAY_SORT(&sizes->ranked, by_peak);
    for (size_t i = 0; i < sizes->ranked.count; i++)
        for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
            if (sizes->ranked.items[i].process->sizes[measure].is_known)
                write_size(sizes, sizes->ranked.items[i].process, measure, interval_ts);
}

// An interval starts from the last value of the one before, so that their growths add up.
static void pass_time(MemorySizes *sizes, int64_t ts)
{
    for (Range ended; intervals_pass(&sizes->intervals, ts, &ended);) {
        write_interval(sizes, ended.ts);
        for (size_t i = 0; i < sizes->processes.count; i++) {
            MemorySize *size = sizes->processes.items[i].sizes;
            for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
                size[measure].first = size[measure].peak = size[measure].last;
        }
    }
}

static void take_value(MemorySizes *sizes, const Row *row)
{
    const Source *source = sizes->source;
    const Series *series = source_series(source, row->owner);
    Text counter = source_text(source, series->name);
    if (series->pid == ROW_NONE) {
        sizes->orphans += text_starts_with(counter, "mem."); // the GPU's is the device's total
        return;
    }
    sizes->has_counters = true;
    Text name = source_text(source, series->process);
    if (!selector_matches(&sizes->selector, name, series->pid))
        return;
    if (isnan(row->value.real))
        source_integer(source); // which says that it is empty

    int64_t ts = MAX(row->ts, source->range.ts);
    intervals_begin(&sizes->intervals, source, ts);
    pass_time(sizes, ts);
    size_t measure = measure_of(counter);
    double bytes = row->value.real * measures[measure].unit_bytes;
    ProcessMemory added = {.key = {series->pid, series->process}, .name = name};
    MemorySize *size = &KEYED_AT(&sizes->processes, &added)->sizes[measure];
    if (!size->is_known)
        *size = (MemorySize){.first = bytes, .peak = bytes, .is_known = true};
    size->last = bytes;
    size->peak = MAX(size->peak, bytes);
}

static void finish(MemorySizes *sizes)
{
    if (!sizes->has_counters)
        fail(
            "the input has no memory counters of any process; record linux.process_stats with "
            "proc_stats_poll_ms, the ftrace event kmem/rss_stat or the atrace category dalvik, "
            "and keep the kind counter if you give pftrace2tsv -k; a heap profile is for stacksum");
    selector_require_match(&sizes->selector);
    if (sizes->orphans > 0 && !sizes->selector.pattern)
        warning("%" PRIu64 " values are left out, since the process of their thread is not known; "
                "record the ftrace event task/task_newtask, and linux.process_stats",
                sizes->orphans);
    int64_t end_ts = source_range(sizes->source).end;
    if (end_ts != ROW_NONE)
        pass_time(sizes, end_ts - 1);
    write_interval(sizes, intervals_start_ts(&sizes->intervals));
}

void memsum_write_sizes(Source *source, MemsumOptions options)
{
    MemorySizes sizes = {.source = source,
                         .selector = selector_make("process", options.process),
                         .intervals = intervals_make(options.every_ns)};
    Kinds kinds =
        ONLY(COUNTER) | (options.process ? ONLY(PROCESS) : 0) | (options.every_ns ? ONLY(META) : 0);
    source_start(source, (Request){.kinds = kinds,
                                   .unwarned = ONLY(PROCESS),
                                   .columns = "pid name value",
                                   .only_kind = KIND_COUNTER,
                                   .takes_counter = is_measured});
    for (const Row *row; (row = source_next(source));) {
        if (row->kind == KIND_COUNTER)
            take_value(&sizes, row);
        else if (row->kind == KIND_PROCESS)
            selector_prefer_equal(&sizes.selector,
                                  source_text(source, source_task(source, row->owner)->process));
    }
    finish(&sizes);
    selector_free(&sizes.selector);
    KEYED_FREE(&sizes.processes);
    free(sizes.ranked.items);
}
