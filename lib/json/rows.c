// Makes the rows of a JSON trace's records, in the order of time.
#include "systrace/events.h"
#include "json/record.h"

// Records of one time are sorted in groups of at most this many bytes.
enum { MAX_GROUP_SIZE = 4 << 20 };

// What a track's key is made from, beside its thread or process.
enum { TRACK_INSTANTS = 1, TRACK_OVERLAPPING };

typedef struct {
    JsonRecord record;
    size_t name_offset, name_size;
} GroupedRecord;

typedef struct {
    Storage *storage;
    FtraceParser ftrace;
    SliceTracker slices;
    ARRAY(Buffer) track_names; // of the async tracks that are open, by their place in `slices`
    ARRAY(GroupedRecord) group;
    Buffer names;
    bool has_wakings;
} JsonRows;

static ProcessId process_of(const JsonRows *rows, const JsonRecord *record)
{
    return rows->storage->tasks.threads.items[record->thread].process;
}

// A slice that outlasts the one around it goes to another track of its thread.
static void add_complete(JsonRows *rows, const JsonRecord *record, NewSlice slice)
{
    SliceTrack track = {.thread = record->thread};
    slice.dur = record->dur;
    for (uint64_t lane = 0; !slices_fit(&rows->slices, &track, &slice); lane++) {
        if (lane == SLICES_MAX_DEPTH) {
            loss_tally(&rows->storage->losses, TALLY_TOO_DEEP, ONLY(SLICE), 1);
            return;
        }
        track.key = map_combine(map_pair(TRACK_OVERLAPPING, record->thread), lane);
        track.name = TEXT("overlapping");
    }
    slices_add(&rows->slices, &track, &slice);
}

static void add_instant(JsonRows *rows, ProcessId process, NewSlice slice)
{
    SliceTrack track = {
        .process = process, .key = map_pair(TRACK_INSTANTS, process), .name = slice.name};
    slices_add(&rows->slices, &track, &slice);
}

// The events with one category and id are a track, which is named after its outermost slice.
static void add_async(JsonRows *rows, const JsonRecord *record, NewSlice slice)
{
    SliceTrack track = {.process = process_of(rows, record), .key = record->track};
    bool is_open = map_get(&rows->slices.keys.places, track.key) != MAP_ABSENT;
    slice.tag.name = slice.name.size > 0 ? intern_hash(slice.name) : 0;
    if (record->type == JSON_ASYNC_END) {
        slices_end(&rows->slices, &track, slice.ts, slice.tag);
    } else if (record->type == JSON_ASYNC_INSTANT && !is_open) {
        add_instant(rows, track.process, slice);
    } else {
        uint32_t place = slots_claim(&rows->slices.keys, track.key);
        Buffer *name = ARRAY_AT(&rows->track_names, place);
        if (!is_open) {
            name->size = 0;
            buffer_append(name, slice.name);
        }
        track.name = buffer_text(name);
        slice.dur = record->type == JSON_ASYNC_BEGIN ? ROW_OPEN : 0;
        slices_add(&rows->slices, &track, &slice);
    }
}

static void add_counter(JsonRows *rows, const JsonRecord *record, int64_t ts, Text name)
{
    Storage *storage = rows->storage;
    StoredSeries series = {.kind = KIND_COUNTER,
                           .process = process_of(rows, record),
                           .name = names_add(storage->names, name)};
    rows_add(&storage->rows,
             series_real(KIND_COUNTER, series_add(&storage->series, series), ts, record->value));
}

static void add_ftrace_line(JsonRows *rows, Text text)
{
    FtraceLine line;
    if (!ftrace_line_parse(text, &line))
        return;
    TextEvent event = text_event_make(rows->ftrace.storage, &line, &text);
    text_event_parse(&rows->ftrace, &event, line.ts, text, rows->has_wakings);
}

static void add_row(JsonRows *rows, const JsonRecord *record, int64_t ts, Text name)
{
    NewSlice slice = {.ts = ts, .name = name};
    if (record->type == JSON_COMPLETE)
        add_complete(rows, record, slice);
    else if (record->type == JSON_COUNTER)
        add_counter(rows, record, ts, name);
    else if (record->type == JSON_PROCESS_INSTANT)
        add_instant(rows, process_of(rows, record), slice);
    else if (record->type == JSON_GLOBAL_INSTANT)
        add_instant(rows, 0, slice);
    else if (record->type != JSON_FTRACE_LINE)
        add_async(rows, record, slice);
    else
        add_ftrace_line(rows, name);
}

// What never ended is the longest.
static uint64_t length_of(const JsonRecord *record)
{
    return record->type == JSON_COMPLETE ? (uint64_t)record->dur : 0;
}

// Of slices that start together, the longer holds the shorter.
static int by_nesting(const void *left, const void *right)
{
    const JsonRecord *a = &((const GroupedRecord *)left)->record;
    const JsonRecord *b = &((const GroupedRecord *)right)->record;
    return FIRST_ORDER(COMPARE(length_of(b), length_of(a)), COMPARE(a->position, b->position));
}

static void add_group(JsonRows *rows, Sorter *records, int64_t ts)
{
    rows->group.count = rows->names.size = 0;
    while (sorter_next_ts(records) == ts &&
           rows->names.size + rows->group.count * sizeof(GroupedRecord) < MAX_GROUP_SIZE) {
        GroupedRecord taken = {.name_offset = rows->names.size};
        buffer_append(&rows->names, sorter_take(records, &taken.record, sizeof taken.record));
        taken.name_size = rows->names.size - taken.name_offset;
        ARRAY_PUSH(&rows->group, taken);
    }
    ARRAY_SORT(&rows->group, by_nesting);
    for (size_t i = 0; i < rows->group.count; i++) {
        const GroupedRecord *taken = &rows->group.items[i];
        Text name = text_from(buffer_text(&rows->names), taken->name_offset);
        add_row(rows, &taken->record, ts, text_head(name, taken->name_size));
    }
}

void json_make_rows(Sorter *records, Storage *storage, bool has_wakings)
{
    JsonRows rows = {.storage = storage, .slices.storage = storage, .has_wakings = has_wakings};
    ftrace_parser_init(&rows.ftrace, storage);
    sorter_finish(records);
    for (int64_t ts; (ts = sorter_next_ts(records)) != NEVER;)
        add_group(&rows, records, ts);
    ftrace_parser_free(&rows.ftrace);
    slices_free(&rows.slices);
    for (size_t i = 0; i < rows.track_names.count; i++)
        buffer_free(&rows.track_names.items[i]);
    free(rows.track_names.items);
    free(rows.group.items);
    buffer_free(&rows.names);
    sorter_free(records);
}
