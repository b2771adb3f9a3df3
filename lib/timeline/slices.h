// The slices of a thread, in the order that they began. A position counts from 0.
#ifndef TIMELINE_SLICES_H
#define TIMELINE_SLICES_H

#include "timeline/timeline.h"

// The `end` of a slice that never ended.
#define SLICE_OPEN INT64_MAX

#define SLICE_NONE UINT32_MAX

typedef struct {
    Range range;
    uint32_t parent; // a position, or SLICE_NONE
    Name pattern;    // its name, with numbers and ids folded
    uint32_t name;   // for thread_slice_name
    int32_t peer;    // the tid at the other end of a binder call
} Slice;

// Adds a slice row, whose name has that pattern, and differs from it if `is_folded`.
void thread_slice_add(Timeline *timeline, Thread *thread, const Row *row, Name pattern,
                      bool is_folded);

static inline Slice thread_slice(Timeline *timeline, const Thread *thread, size_t position)
{
    return TRACK_AT(&timeline->pages, &thread->slices, Slice, position);
}

// The position of the first slice that begins at `ts` or later.
static inline size_t thread_slice_from(Timeline *timeline, Thread *thread, int64_t ts)
{
    return TRACK_COUNT_UNTIL(&timeline->pages, &thread->slices, Slice, ts - 1);
}

// The position of the innermost slice that holds `ts`, or SLICE_NONE.
uint32_t thread_slice_at(Timeline *timeline, Thread *thread, int64_t ts);

// As it was recorded. It is valid until the next call.
Text thread_slice_name(Timeline *timeline, const Slice *slice);

#endif
