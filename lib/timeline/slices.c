#include "timeline/slices.h"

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

// A name that differs from its pattern is kept as a word with its size, and then words of text.
static uint32_t keep_name(Timeline *timeline, Text name)
{
    *TRACK_ADD(&timeline->pages, &timeline->slice_names, uint64_t) = name.size;
    uint32_t place = timeline->slice_names.count;
    for (; name.size > 0; name = text_from(name, sizeof(uint64_t))) {
        uint64_t *word = TRACK_ADD(&timeline->pages, &timeline->slice_names, uint64_t);
        *word = 0;
        memcpy(word, name.data, MIN(name.size, sizeof *word));
    }
    return place;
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
    size_t at = slice->name - 1;
    size_t size = TRACK_AT(&timeline->pages, &timeline->slice_names, uint64_t, at);
    char *text = buffer_reserve(&timeline->name, size + sizeof(uint64_t));
    for (size_t done = 0; done < size; done += sizeof(uint64_t))
        memcpy(text + done, &TRACK_AT(&timeline->pages, &timeline->slice_names, uint64_t, ++at),
               sizeof(uint64_t));
    return (Text){timeline->name.data, size};
}
