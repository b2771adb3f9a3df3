// Gives each slice its place in a call tree, under the slices that it lies in.
#ifndef STACK_NESTING_H
#define STACK_NESTING_H

#include "trace/source.h"

typedef struct {
    Range unclaimed; // its time from the end of its latest child
    int64_t depth;
    uint32_t node;
    bool has_ended;
} NestedSlice;

// The slices of a thread, or of another track, that the latest lies in, and that one.
typedef struct {
    struct {
        int64_t pid, tid, track;
    } key;
    int64_t latest_ts;
    ARRAY(NestedSlice) open;
} SliceNest;

// It starts as {0}.
typedef struct {
    KEYED(SliceNest) nests;
} Nesting;

// Adds the source's row to its nest, as the last of `open`. The caller fills in its node.
SliceNest *nesting_enter(Nesting *nesting, Source *source);

// Takes the last slice's time from the one that it lies in, and returns how much is in `range`.
int64_t nesting_claim(SliceNest *nest, Range range);

void nesting_free(Nesting *nesting);

#endif
