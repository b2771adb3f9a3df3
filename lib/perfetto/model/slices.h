// Slices nest on a track: a thread's own, or one that a key names.
#ifndef PERFETTO_MODEL_SLICES_H
#define PERFETTO_MODEL_SLICES_H

#include "perfetto/model/slots.h"
#include "perfetto/model/tasks.h"
#include "perfetto/order/delivery.h"
#include "perfetto/table/rows.h"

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

// It starts as {0}.
typedef struct {
    ARRAY(SliceStack) of_threads, of_keys;
    Slots keys;
} Slices;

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
} Slice;

// 0 if the slice has no row.
RowId slices_add(Trace *trace, const SliceTrack *track, const Slice *slice);

void slices_end(Trace *trace, const SliceTrack *track, int64_t ts, SliceTag tag);

static inline RowId slices_add_on_thread(Trace *trace, ThreadId thread, int64_t ts, int64_t dur,
                                         Text name)
{
    return slices_add(trace, &(SliceTrack){.thread = thread},
                      &(Slice){.ts = ts, .dur = dur, .name = name});
}

static inline void slices_end_on_thread(Trace *trace, ThreadId thread, int64_t ts)
{
    slices_end(trace, &(SliceTrack){.thread = thread}, ts, (SliceTag){0});
}

// Leaves it as it started, with its open slices open for good.
void slices_free(Slices *slices);

#endif
