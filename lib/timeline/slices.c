#include "timeline/slices.h"

// Names that differ from their pattern are in a spool, each after its size, at multiples of this.
enum { NAME_ALIGNMENT = 8 };

// That slice, or else the nearest around it, that lasts beyond `ts`.
static uint32_t open_at(Timeline *timeline, const Thread *thread, uint32_t position, int64_t ts)
{
    while (position != SLICE_NONE) {
        Slice slice = thread_slice(timeline, thread, position);
        if (slice.range.end > ts)
            break;
        position = slice.parent;
    }
    return position;
}

static uint32_t keep_name(Timeline *timeline, Text name)
{
    static const char padding[NAME_ALIGNMENT];
    Spool *spool = &timeline->slice_names;
    uint32_t size = (uint32_t)name.size;
    uint64_t place = spool_append(spool, BYTES_OF(size)) / NAME_ALIGNMENT + 1;
    if (place > UINT32_MAX)
        fail("the slices have more than the limit of 32 GB of names; cut the trace");
    spool_append(spool, name);
    spool_append(spool, (Text){padding, -spool_size(spool) % NAME_ALIGNMENT});
    return (uint32_t)place;
}

void thread_slice_add(Timeline *timeline, Thread *thread, const Row *row, Name pattern)
{
    int64_t peer = row->slice.peer;
    Slice slice = {row_range(row, SLICE_OPEN), SLICE_NONE, pattern, 0,
                   peer >= 0 && peer <= INT32_MAX ? (int32_t)peer : TIMELINE_NO_ID};
    if (row->slice.depth != 0 || !thread->is_track) // slices of a track may overlap
        slice.parent = open_at(timeline, thread, thread->slices.count - 1, row->ts);
    if (!text_equal(row->slice.name, timeline_text(timeline, pattern)))
        slice.name = keep_name(timeline, row->slice.name);
    *TRACK_ADD(&timeline->pages, &thread->slices, Slice) = slice;
}

uint32_t thread_slice_at(Timeline *timeline, Thread *thread, int64_t ts)
{
    return open_at(timeline, thread, (uint32_t)thread_slice_from(timeline, thread, ts + 1) - 1, ts);
}

Text thread_slice_name(Timeline *timeline, const Slice *slice)
{
    if (!slice->name)
        return timeline_text(timeline, slice->pattern);
    uint64_t address = (uint64_t)(slice->name - 1) * NAME_ALIGNMENT;
    uint32_t size;
    spool_read(&timeline->slice_names, address, &size, sizeof size);
    timeline->name.size = 0;
    spool_read(&timeline->slice_names, address + sizeof size, buffer_reserve(&timeline->name, size),
               size);
    return (Text){timeline->name.data, size};
}
