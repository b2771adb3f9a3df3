#include "art/importer.h"

#include <inttypes.h>

#include "art/trace.h"
#include "storage/slices.h"

enum { MAX_LINE_SIZE = 1 << 20 };

// A thread of one file.
typedef struct {
    ThreadId thread;
    uint64_t depth;
} CallStack;

typedef struct {
    Storage *storage;
    ARRAY(MethodTrace) files;
    Sorter events;
    SliceTracker slices;
    Map stack_numbers;
    ARRAY(CallStack) stacks;
} MethodTraces;

// False if the file ends in it.
static bool read_leading_summary(MethodTrace *trace, Input *input)
{
    for (;;) {
        Text ahead = text_head(input_peek(input, 1), MAX_LINE_SIZE);
        if (!text_contains(ahead, "\n"))
            ahead = text_head(input_peek(input, MAX_LINE_SIZE), MAX_LINE_SIZE);
        Text line = text_head(ahead, text_find(ahead, "\n"));
        if (line.size == MAX_LINE_SIZE)
            fail("%s: byte %" PRIu64 ": a line is longer than the limit of 1 MB, so this method "
                 "trace is corrupt; copy or record it again",
                 input->name, input_offset(input));
        if (line.size == ahead.size)
            return false;
        input_skip(input, line.size + 1);
        if (!art_read_summary_line(trace, line))
            return true;
    }
}

static void read_file(void *importer, Input *input)
{
    MethodTraces *traces = importer;
    if (traces->files.count > UINT16_MAX)
        fail("more than the limit of %d method traces are joined; convert them apart", UINT16_MAX);
    ARRAY_PUSH(&traces->files, (MethodTrace){.storage = traces->storage,
                                             .events = &traces->events,
                                             .number = (uint16_t)traces->files.count});
    MethodTrace *trace = ARRAY_LAST(&traces->files);
    bool is_whole = (input_peek(input, 1).data[0] != '*' || read_leading_summary(trace, input)) &&
                    art_read_records(trace, input) && !input_was_cut(input);
    if (trace->event_count == 0)
        fail(is_whole ? "%s: this method trace holds no calls; record while the app is busy"
                      : "%s: this method trace is cut off before its first call; copy it again",
             input->name);
    if (!is_whole)
        loss_add_cut(&traces->storage->losses);
    else if (input_peek(input, 1).size > 0)
        fail("%s: byte %" PRIu64 ": more follows the end of this method trace; give each trace as "
             "a file of its own",
             input->name, input_offset(input));
}

static CallStack *stack_of(MethodTraces *traces, MethodEvent event)
{
    uint32_t number = map_number(&traces->stack_numbers, map_pair(event.file, (uint32_t)event.tid));
    if (number == traces->stacks.count) {
        Tasks *tasks = &traces->storage->tasks;
        int32_t pid = traces->files.items[event.file].pid;
        ThreadId thread = pid ? tasks_bind(tasks, event.tid, pid) : tasks_lookup(tasks, event.tid);
        ARRAY_PUSH(&traces->stacks, (CallStack){.thread = thread});
    }
    return &traces->stacks.items[number];
}

static Text method_name(MethodTrace *trace, uint64_t id)
{
    uint32_t number = map_get(&trace->methods, id);
    if (number != MAP_ABSENT)
        return intern_text(&trace->method_names, number);
    trace->scratch.size = 0;
    buffer_printf(&trace->scratch, "0x%" PRIx64, id);
    return buffer_text(&trace->scratch);
}

// A call that is too deep has no slice, so its exit must not end another's.
static void apply(MethodTraces *traces, int64_t ts, MethodEvent event)
{
    CallStack *stack = stack_of(traces, event);
    if (!event.is_exit) {
        stack->depth++;
        slices_add_on_thread(&traces->slices, stack->thread, ts, ROW_OPEN,
                             method_name(&traces->files.items[event.file], event.method));
    } else if (stack->depth > 0 && stack->depth-- <= SLICES_MAX_DEPTH) {
        slices_end_on_thread(&traces->slices, stack->thread, ts);
    }
}

static void *open_importer(Storage *storage)
{
    MethodTraces *traces = NEW(MethodTraces);
    traces->storage = traces->slices.storage = storage;
    return traces;
}

static void finish(void *importer)
{
    MethodTraces *traces = importer;
    sorter_finish(&traces->events);
    for (int64_t ts; (ts = sorter_next_ts(&traces->events)) != NEVER;) {
        MethodEvent event;
        sorter_take(&traces->events, &event, sizeof event);
        apply(traces, ts, event);
    }
    for (size_t i = 0; i < traces->files.count; i++) {
        map_free(&traces->files.items[i].methods);
        intern_free(&traces->files.items[i].method_names);
        buffer_free(&traces->files.items[i].scratch);
    }
    free(traces->files.items);
    free(traces->stacks.items);
    map_free(&traces->stack_numbers);
    slices_free(&traces->slices);
    sorter_free(&traces->events);
    free(traces);
}

const Importer art_importer = {open_importer, read_file, finish};
