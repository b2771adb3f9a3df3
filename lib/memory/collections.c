// Finds the Android runtime's garbage collections, with their CPU time and what they reclaimed.
#include "memory/memsum.h"

#include <inttypes.h>

#include "base/map.h"
#include "tsv/selector.h"
#include "tsv/writer.h"

// A collection has the first type whose word is in its name.
static const struct {
    const char *word, *name;
} types[] = {{"NativeAlloc", "native_alloc"},
             {"Alloc", "alloc"},
             {"young", "young"},
             {"CollectorTransition", "collector_transition"},
             {"Explicit", "explicit"},
             {"", "full"}};

// What rows are summed by.
typedef struct {
    int64_t interval_ts, pid;
    Name process;
    uint32_t type;
} CollectionGroup;

typedef struct {
    CollectionGroup group;
    Range part; // its slice, and later that of its compaction
    int64_t total_ns, running_ns;
    double least_kib, most_kib; // of the heap; NAN until it has a value
    bool has_final_size;
} Collection;

typedef struct {
    CollectionGroup key;
    Text process;
    int64_t count, total_ns, running_ns;
    double reclaimed_kib; // NAN if no collection's is known
} CollectionSum;

typedef struct {
    Range running;     // its latest turn on a CPU
    size_t collection; // its latest, from 1
    bool may_compact;  // that was its latest top-level slice
} CollectorThread;

typedef struct {
    double kib;
    ARRAY(size_t) unfinished; // collections that wait for the first value after their end
} JavaHeap;

typedef struct {
    Source *source;
    MemsumOptions options;
    Selector selector;
    ARRAY(Collection) all;
    ARRAY(CollectorThread) threads; // by owner
    Map heap_of_pid;
    ARRAY(JavaHeap) heaps;
    uint64_t nested;
    bool has_states;
} Collections;

static bool is_java_heap(Text counter)
{
    return text_is(text_trim(counter), JAVA_HEAP_COUNTER);
}

static JavaHeap *heap_of(Collections *found, int64_t pid)
{
    uint32_t number = map_number(&found->heap_of_pid, (uint64_t)pid);
    if (number == found->heaps.count)
        ARRAY_PUSH(&found->heaps, (JavaHeap){.kib = NAN});
    return &found->heaps.items[number];
}

static void take_heap_size(Collections *found, const Row *row)
{
    const Series *series = source_series(found->source, row->owner);
    selector_matches(&found->selector, source_text(found->source, series->process), series->pid);
    if (isnan(row->value.real))
        source_integer(found->source); // which says that it is empty
    JavaHeap *heap = heap_of(found, series->pid);
    heap->kib = row->value.real;
    for (size_t i = heap->unfinished.count; i-- > 0;) {
        Collection *collection = &found->all.items[heap->unfinished.items[i]];
        if (row->ts >= collection->part.end) {
            heap->unfinished.items[i] = heap->unfinished.items[--heap->unfinished.count];
            collection->has_final_size = true;
            if (isnan(collection->most_kib))
                continue; // one value alone gives no difference
        }
        collection->least_kib = fmin(collection->least_kib, heap->kib);
        collection->most_kib = fmax(collection->most_kib, heap->kib);
    }
}

// What never ended lasts until the trace does.
static Range range_of(const Collections *found, const Row *row)
{
    return row_range(row, found->source->trace.end);
}

static void take_state(Collections *found, const Row *row)
{
    found->has_states = true;
    if (!row_is_running(row))
        return;
    CollectorThread *thread = ARRAY_AT(&found->threads, row->owner);
    thread->running = range_of(found, row);
    if (thread->collection) {
        Collection *collection = &found->all.items[thread->collection - 1];
        collection->running_ns += range_overlap_ns(thread->running, collection->part);
    }
}

static void add_part(Collections *found, const CollectorThread *thread, const Row *row)
{
    Collection *collection = &found->all.items[thread->collection - 1];
    collection->part = range_of(found, row);
    collection->total_ns += range_ns(collection->part);
    collection->running_ns += range_overlap_ns(thread->running, collection->part);
    JavaHeap *heap = heap_of(found, collection->group.pid);
    if (collection->has_final_size)
        ARRAY_PUSH(&heap->unfinished, thread->collection - 1);
    collection->has_final_size = false;
}

static void add_collection(Collections *found, CollectorThread *thread, const Row *row)
{
    const Task *task = source_task(found->source, row->owner);
    CollectionGroup group = {.pid = task->pid, .process = task->process};
    while (*types[group.type].word && !text_contains(row->slice.name, types[group.type].word))
        group.type++;
    if (found->options.every_ns)
        group.interval_ts =
            range_interval_ts(row->ts, source_origin_ts(found->source), found->options.every_ns);
    JavaHeap *heap = heap_of(found, task->pid);
    ARRAY_PUSH(&heap->unfinished, found->all.count);
    ARRAY_PUSH(&found->all,
               (Collection){.group = group, .least_kib = heap->kib, .most_kib = heap->kib});
    thread->collection = found->all.count;
    add_part(found, thread, row);
}

static void take_slice(Collections *found, const Row *row)
{
    const Task *task = source_task(found->source, row->owner);
    Text name = text_trim(row->slice.name);
    if (task->tid == ROW_NONE || row->slice.track.size > 0)
        return;
    bool collects =
        text_ends_with(name, "GC") && text_contains(name, "concurrent") &&
        selector_matches(&found->selector, source_text(found->source, task->process), task->pid);
    if (row->slice.depth > 0) {
        found->nested += collects;
        return;
    }
    CollectorThread *thread = ARRAY_AT(&found->threads, row->owner);
    if (collects)
        add_collection(found, thread, row);
    else if (thread->may_compact && text_is(name, "CompactionPhase"))
        add_part(found, thread, row);
    thread->may_compact = collects;
}

static int by_time_taken(const void *left, const void *right)
{
    const CollectionSum *a = left;
    const CollectionSum *b = right;
    return FIRST_ORDER(COMPARE(a->key.interval_ts, b->key.interval_ts),
                       COMPARE(b->total_ns, a->total_ns), COMPARE(a->key.pid, b->key.pid),
                       text_compare(a->process, b->process), COMPARE(a->key.type, b->key.type));
}

static void write_sum(const Collections *found, const CollectionSum *sum)
{
    tsv_put_cell(sum->process);
    tsv_put_int_or_none(sum->key.pid);
    tsv_put_string(types[sum->key.type].name);
    tsv_put_int(sum->count);
    tsv_put_ms(sum->total_ns);
    tsv_put_ms_if(found->has_states, sum->running_ns);
    tsv_put_fixed(sum->reclaimed_kib * 1024 / BYTES_PER_MIB, 3);
    if (found->options.every_ns)
        tsv_put_int(sum->key.interval_ts);
    tsv_end_row();
}

static void write_sums(const Collections *found)
{
    KEYED(CollectionSum) sums = {0};
    for (size_t i = 0; i < found->all.count; i++) {
        const Collection *collection = &found->all.items[i];
        CollectionSum added = {.key = collection->group,
                               .process = source_text(found->source, collection->group.process),
                               .reclaimed_kib = NAN};
        CollectionSum *sum = KEYED_AT(&sums, &added);
        sum->count++;
        if (__builtin_add_overflow(sum->total_ns, collection->total_ns, &sum->total_ns) ||
            __builtin_add_overflow(sum->running_ns, collection->running_ns, &sum->running_ns))
            fail("the collections last for centuries; give times in nanoseconds");
        if (collection->has_final_size && !isnan(collection->most_kib))
            sum->reclaimed_kib =
                fmax(sum->reclaimed_kib, 0) + collection->most_kib - collection->least_kib;
    }
    ARRAY_SORT(&sums, by_time_taken);
    tsv_write_header(found->options.every_ns
                         ? "process pid type count total_ms running_ms reclaimed_mib ts"
                         : "process pid type count total_ms running_ms reclaimed_mib");
    for (size_t i = 0; i < sums.count; i++)
        write_sum(found, &sums.items[i]);
    KEYED_FREE(&sums);
}

static void finish(Collections *found)
{
    if (found->heaps.count == 0 && found->nested == 0 && intern_count(&found->selector.names) == 0)
        fail("the input has no garbage collections and no Java heap sizes; record the atrace "
             "category dalvik, and keep the kinds slice and counter if you give pftrace2tsv -k");
    selector_require_match(&found->selector);
    if (found->nested > 0)
        warning("%" PRIu64 " collections ran inside another slice, and are not counted; "
                "slicesum -s '*concurrent*GC' has them",
                found->nested);
    write_sums(found);
}

void memsum_write_collections(Source *source, MemsumOptions options)
{
    Collections found = {.source = source,
                         .options = options,
                         .selector = selector_make("process", options.process)};
    source_start(source, (Request){.kinds = ONLY(META) | ONLY(PROCESS) | ONLY(STATE) | ONLY(SLICE) |
                                            ONLY(COUNTER),
                                   .unwarned = ONLY(PROCESS),
                                   .columns = "dur pid tid name depth value state",
                                   .only_kind = KIND_SLICE,
                                   .takes_counter = is_java_heap});
    for (const Row *row; (row = source_next(source));) {
        if (row->kind == KIND_STATE)
            take_state(&found, row);
        else if (row->kind == KIND_SLICE)
            take_slice(&found, row);
        else if (row->kind == KIND_COUNTER)
            take_heap_size(&found, row);
        else if (row->kind == KIND_PROCESS)
            selector_prefer_equal(&found.selector,
                                  source_text(source, source_task(source, row->owner)->process));
    }
    finish(&found);
    for (size_t i = 0; i < found.heaps.count; i++)
        free(found.heaps.items[i].unfinished.items);
    free(found.heaps.items);
    free(found.threads.items);
    free(found.all.items);
    map_free(&found.heap_of_pid);
    selector_free(&found.selector);
}
