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

// A name that differs from its pattern is kept as its size and then its text, in whole pieces.
typedef struct {
    char bytes[16];
} NamePiece;

// Returns the position of the first piece, from 1.
static uint32_t keep_name(Timeline *timeline, Text name)
{
    Buffer *pieces = &timeline->name;
    uint32_t size = (uint32_t)name.size;
    char *bytes = buffer_reserve(pieces, sizeof size + size + sizeof(NamePiece));
    memcpy(bytes, &size, sizeof size);
    memset(bytes + sizeof size + size, 0, sizeof(NamePiece));
    memcpy(bytes + sizeof size, name.data, size);
    uint32_t place = timeline->slice_names.count + 1;
    for (size_t done = 0; done < sizeof size + size; done += sizeof(NamePiece))
        memcpy(TRACK_ADD(&timeline->pages, &timeline->slice_names, NamePiece), bytes + done,
               sizeof(NamePiece));
    return place;
}

void thread_slice_add(Timeline *timeline, Thread *thread, const Row *row, Name pattern,
                      bool is_folded)
{
    uint32_t parent = SLICE_NONE;
    if (row->slice.depth != 0 || !thread->is_track) // slices of a track may overlap
        parent = open_at(timeline, thread, thread->slices.count - 1, row->ts);
    uint32_t name = is_folded ? keep_name(timeline, row->slice.name) : 0;
    int64_t peer = row->slice.peer;
    *TRACK_ADD(&timeline->pages, &thread->slices, Slice) =
        (Slice){row_range(row, SLICE_OPEN), parent, pattern, name,
                peer >= 0 && peer <= INT32_MAX ? (int32_t)peer : TIMELINE_NO_ID};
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
    uint32_t size;
    memcpy(&size, &TRACK_AT(&timeline->pages, &timeline->slice_names, NamePiece, at), sizeof size);
    char *bytes = buffer_reserve(&timeline->name, sizeof size + size + sizeof(NamePiece));
    for (size_t done = 0; done < sizeof size + size; done += sizeof(NamePiece))
        memcpy(bytes + done, &TRACK_AT(&timeline->pages, &timeline->slice_names, NamePiece, at++),
               sizeof(NamePiece));
    return (Text){bytes + sizeof size, size};
}
