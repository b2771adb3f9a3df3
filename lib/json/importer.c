// Events need not be in order, so each becomes a record that waits in a sorter.
#include "json/importer.h"

#include "base/parse.h"
#include "systrace/dump.h"
#include "systrace/line.h"
#include "json/record.h"
#include "json/threads.h"
#include "json/tokenizer.h"

enum { NS_PER_US = 1000 };

typedef struct {
    Storage *storage;
    JsonThreads threads;
    Sorter begins_and_ends, records;
    uint64_t record_count;
    Buffer name;
    bool has_wakings;
} JsonTrace;

// Plain decimals are read as integers, since a double cannot hold the ns of a time since 1970.
static bool parse_microseconds(Text text, int64_t *ns)
{
    Text whole = text;
    Text fraction = text;
    text_split(&fraction, '.', &whole);
    uint64_t us;
    uint64_t tenths_of_ns = 0;
    if (parse_uint(whole, &us) && us < RANGE_MAX_NS / NS_PER_US &&
        (fraction.size == 0 || (fraction.size <= 4 && parse_uint(fraction, &tenths_of_ns)))) {
        for (size_t digits = fraction.size; digits < 4; digits++)
            tenths_of_ns *= 10;
        *ns = (int64_t)(us * NS_PER_US + (tenths_of_ns + 5) / 10);
        return true;
    }
    double real;
    if (!parse_double(text, &real) || real < 0 || real * NS_PER_US >= (double)RANGE_MAX_NS)
        return false;
    *ns = llround(real * NS_PER_US);
    return true;
}

static void add_record(JsonTrace *trace, int64_t ts, JsonRecord record, Text name)
{
    Kinds kinds = record.type == JSON_FTRACE_LINE ? ALL_KINDS
                  : record.type == JSON_COUNTER   ? ONLY(COUNTER)
                                                  : ONLY(SLICE);
    record.position = trace->record_count++;
    if (storage_needs(trace->storage, kinds))
        sorter_add(record.type <= JSON_END ? &trace->begins_and_ends : &trace->records, ts,
                   BYTES_OF(record), name);
}

// Each argument that is a number is a counter: "NAME KEY", or "NAME id: ID KEY".
static void add_counters(JsonTrace *trace, const JsonEvent *event, int64_t ts, ThreadId thread)
{
    for (size_t i = 0; i < event->arguments.count; i++) {
        JsonRecord record = {.thread = thread, .type = JSON_COUNTER};
        if (!parse_double(event_text(event, event->arguments.items[i].value), &record.value))
            continue;
        trace->name.size = 0;
        buffer_append(&trace->name, event_member(event, MEMBER_NAME));
        if (event->has_quoted_id) {
            buffer_append(&trace->name, TEXT(" id: "));
            buffer_append(&trace->name, event_member(event, MEMBER_ID));
        }
        buffer_append_char(&trace->name, ' ');
        buffer_append(&trace->name, event_text(event, event->arguments.items[i].key));
        add_record(trace, ts, record, buffer_text(&trace->name));
    }
}

static uint64_t category_of(const JsonEvent *event)
{
    Text category = event_member(event, MEMBER_CATEGORY);
    return category.size > 0 ? intern_hash(category) : 0;
}

// False if the event has no id. Only a local one belongs to its process.
static bool find_async_track(const JsonEvent *event, uint64_t *key)
{
    for (EventMember member = MEMBER_ID; member <= MEMBER_LOCAL_ID; member++) {
        Text id = event_member(event, member);
        if (id.size == 0)
            continue;
        *key = map_combine(category_of(event), intern_hash(id));
        if (member == MEMBER_LOCAL_ID)
            *key = map_combine(*key, intern_hash(event_member(event, MEMBER_PID)));
        return true;
    }
    return false;
}

// For the phases of slices. False if the event lacks what its phase needs.
static bool describe_slice(const JsonEvent *event, JsonRecord *record)
{
    char phase = event_phase(event);
    Text scope = event_member(event, MEMBER_SCOPE);
    switch (phase) {
    case 'X':
        record->type = JSON_COMPLETE;
        return parse_microseconds(event_member(event, MEMBER_DUR), &record->dur);
    case 'B':
    case 'E':
        record->type = phase == 'B' ? JSON_BEGIN : JSON_END;
        record->category = category_of(event);
        return true;
    case 'i':
    case 'I':
    case 'R':
        record->type = text_is(scope, "g")   ? JSON_GLOBAL_INSTANT
                       : text_is(scope, "p") ? JSON_PROCESS_INSTANT
                                             : JSON_COMPLETE;
        return true;
    default:
        record->type = phase == 'b' || phase == 'S'   ? JSON_ASYNC_BEGIN
                       : phase == 'e' || phase == 'F' ? JSON_ASYNC_END
                                                      : JSON_ASYNC_INSTANT;
        return find_async_track(event, &record->track);
    }
}

// False if the event lacks what its phase needs.
static bool add_timed_event(JsonTrace *trace, const JsonEvent *event)
{
    int64_t ts;
    JsonRecord record = {.thread = json_thread_of(&trace->threads, event)};
    if (!parse_microseconds(event_member(event, MEMBER_TS), &ts))
        return false;
    if (event_phase(event) == 'C') {
        add_counters(trace, event, ts, record.thread);
        return true;
    }
    if (!describe_slice(event, &record))
        return false;
    Text name = event_member(event, MEMBER_NAME);
    bool is_end = record.type == JSON_END || record.type == JSON_ASYNC_END;
    add_record(trace, ts, record, name.size > 0 || is_end ? name : TEXT("[No name]"));
    return true;
}

// Flows, objects and the rest hold no time that a thread spent.
static void take_event(void *context, const JsonEvent *event)
{
    JsonTrace *trace = context;
    Losses *losses = &trace->storage->losses;
    char phase = event_phase(event);
    if (!phase)
        loss_tally(losses, TALLY_BAD_EVENT, ALL_KINDS, event->texts.size > 0);
    else if (strchr("XBEbeniIRCSTpF", phase))
        loss_tally(losses, TALLY_BAD_EVENT, phase == 'C' ? ONLY(COUNTER) : ONLY(SLICE),
                   !add_timed_event(trace, event));
    else if (phase == 'M')
        json_threads_name(&trace->threads, event);
    else if (phase == 'P')
        loss_note_skipped(losses, "JavaScript samples");
    else if (phase == 'v' || phase == 'V')
        loss_note_skipped(losses, "memory dumps");
}

static void take_ftrace(void *context, Text lines)
{
    JsonTrace *trace = context;
    DumpTable dump = DUMP_NONE;
    for (Text text; text_split(&lines, '\n', &text);) {
        FtraceLine line;
        if (!ftrace_line_parse(text, &line)) {
            dump = dump_read_line(trace->storage, dump, text);
        } else if (line.cpu >= MAX_CPUS) {
            loss_tally(&trace->storage->losses, TALLY_CORRUPT, ALL_KINDS, 1);
        } else {
            cpus_note(&trace->storage->cpus, line.cpu);
            trace->has_wakings |= text_is(line.event, "sched_waking");
            add_record(trace, line.ts, (JsonRecord){.type = JSON_FTRACE_LINE}, text);
        }
    }
}

static _Noreturn void refuse_without_events(const char *name, JsonOutline outline)
{
    if (outline.has_benchmarks)
        fail("%s: this is Macrobenchmark's JSON of results, not a trace; give the "
             ".perfetto-trace files beside it",
             name);
    if (outline.has_samples)
        fail("%s: this JSON is a profile of JavaScript samples, not trace events; convert one of "
             "Hermes with hermes-profile-transformer, and open others in Chrome's DevTools",
             name);
    if (outline.is_cut)
        fail("%s: this JSON is cut off before its first trace event; copy it again", name);
    fail("%s: this JSON holds no trace events with a phase and a time; a trace is an array of "
         "them, or an object with traceEvents",
         name);
}

static void read_file(void *importer, Input *input)
{
    JsonTrace *trace = importer;
    uint64_t earlier_count = trace->record_count;
    JsonOutline outline = json_tokenize(input, (JsonHandlers){trace, take_event, take_ftrace});
    if (trace->record_count == earlier_count)
        refuse_without_events(input->name, outline);
    if (outline.has_samples)
        loss_note_skipped(&trace->storage->losses, "JavaScript samples");
    if (outline.is_cut)
        loss_add_cut(&trace->storage->losses);
}

static void *open_importer(Storage *storage)
{
    JsonTrace *trace = NEW(JsonTrace);
    trace->storage = trace->threads.storage = storage;
    return trace;
}

static void finish(void *importer)
{
    JsonTrace *trace = importer;
    json_pair(&trace->begins_and_ends, &trace->records, &trace->storage->losses);
    json_make_rows(&trace->records, trace->storage, trace->has_wakings);
    json_threads_free(&trace->threads);
    buffer_free(&trace->name);
    free(trace);
}

const Importer json_importer = {open_importer, read_file, finish};
