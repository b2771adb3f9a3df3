// Slices nest on a track: a thread's own, or one that a key names.
#ifndef STORAGE_SLICES_H
#define STORAGE_SLICES_H

#include "base/slots.h"

#include "storage/storage.h"

enum { SLICES_MAX_DEPTH = 512 };

// What an end may ask of the slice that it closes: hashes, of which 0 matches any.
typedef struct {
    uint64_t name, category;
} SliceTag;

typedef struct {
    RowId row;
    int64_t ts, dur;
    SliceTag tag;
} StackedSlice;

typedef struct {
    StackedSlice *items;
    size_t count, capacity;
    bool has_ended; // it may hold slices whose end is known
} SliceStack;

// It starts as {.storage = storage}.
typedef struct {
    Storage *storage;
    ARRAY(SliceStack) of_threads, of_keys;
    Slots keys;
} SliceTracker;

typedef struct {
    ThreadId thread;
    ProcessId process; // if it has no thread; with neither, it is global
    uint64_t key;      // 0 for the thread's own track
    Text name;
    bool is_flat; // a begin is ignored while another slice is open
} SliceTrack;

typedef struct {
    int64_t ts, dur; // ROW_OPEN until an end comes, and 0 for an instant
    Text name;
    SliceTag tag;
    bool has_plain_name; // if it is known to need no escapes
} NewSlice;

// Whether the slice would end within those that are open on the track.
bool slices_fit(SliceTracker *slices, const SliceTrack *track, const NewSlice *slice);

// 0 if the slice has no row.
RowId slices_add(SliceTracker *slices, const SliceTrack *track, const NewSlice *slice);

void slices_end(SliceTracker *slices, const SliceTrack *track, int64_t ts, SliceTag tag);

static inline RowId slices_add_on_thread(SliceTracker *slices, ThreadId thread, int64_t ts,
                                         int64_t dur, Text name)
{
    return slices_add(slices, &(SliceTrack){.thread = thread},
                      &(NewSlice){.ts = ts, .dur = dur, .name = name});
}

// The name needs no escapes.
void slices_begin_plain(SliceTracker *slices, ThreadId thread, int64_t ts, Text name);

void slices_end_on_thread(SliceTracker *slices, ThreadId thread, int64_t ts);

// Leaves it as it started, with its open slices open for good.
void slices_free(SliceTracker *slices);

#endif
