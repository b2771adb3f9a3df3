// Pairs the phases B and E of each thread.
#include "json/record.h"

typedef struct {
    int64_t ts;
    JsonRecord record;
    Buffer name;
} OpenSlice;

// The slices past `depth` are kept for the room of their names.
typedef struct {
    ARRAY(OpenSlice) slices;
    size_t depth;
    uint64_t too_deep; // open as well, but past the limit
} OpenSlices;

static void begin(OpenSlices *open, int64_t ts, JsonRecord record, Text name)
{
    OpenSlice *slice = ARRAY_AT(&open->slices, open->depth);
    open->depth++;
    slice->ts = ts;
    slice->record = record;
    slice->name.size = 0;
    buffer_append(&slice->name, name);
}

static void add_complete(Sorter *records, const OpenSlice *slice, int64_t dur)
{
    JsonRecord record = slice->record;
    record.type = JSON_COMPLETE;
    record.dur = dur;
    sorter_add(records, slice->ts, BYTES_OF(record), buffer_text(&slice->name));
}

// An end takes the innermost slice that has its name and category, if it gives any.
static void end(OpenSlices *open, Sorter *records, int64_t ts, uint64_t category, Text name)
{
    for (size_t at = open->depth; at-- > 0;) {
        OpenSlice *slices = open->slices.items;
        OpenSlice slice = slices[at];
        if ((category && category != slice.record.category) ||
            (name.size > 0 && !text_equal(name, buffer_text(&slice.name))))
            continue;
        add_complete(records, &slice, ts - slice.ts);
        open->depth--;
        memmove(&slices[at], &slices[at + 1], (open->depth - at) * sizeof slice);
        slices[open->depth] = slice;
        return;
    }
}

void json_pair(Sorter *begins_and_ends, Sorter *records, Losses *losses)
{
    ARRAY(OpenSlices) threads = {0};
    sorter_finish(begins_and_ends);
    for (int64_t ts; (ts = sorter_next_ts(begins_and_ends)) != NEVER;) {
        JsonRecord record;
        Text name = sorter_take(begins_and_ends, &record, sizeof record);
        OpenSlices *open = ARRAY_AT(&threads, record.thread);
        if (record.type == JSON_BEGIN && open->depth < SLICES_MAX_DEPTH) {
            begin(open, ts, record, name);
        } else if (record.type == JSON_BEGIN) {
            open->too_deep++;
            loss_tally(losses, TALLY_TOO_DEEP, ONLY(SLICE), 1);
        } else if (open->too_deep > 0) {
            open->too_deep--;
        } else {
            end(open, records, ts, record.category, name);
        }
    }
    for (size_t thread = 0; thread < threads.count; thread++) {
        OpenSlices *open = &threads.items[thread];
        for (size_t at = 0; at < open->slices.count; at++) {
            if (at < open->depth)
                add_complete(records, &open->slices.items[at], ROW_OPEN);
            buffer_free(&open->slices.items[at].name);
        }
        free(open->slices.items);
    }
    free(threads.items);
    sorter_free(begins_and_ends);
}
