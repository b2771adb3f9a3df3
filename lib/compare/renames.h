// Which slices only one side has, and which of those are the same work under another name.
#ifndef COMPARE_RENAMES_H
#define COMPARE_RENAMES_H

#include "base/keyed.h"
#include "compare/parts.h"

typedef enum { SLICE_KEPT, SLICE_ADDED, SLICE_REMOVED, SLICE_RENAMED } SliceStatus;

typedef struct {
    const char *key; // the slice
    SliceStatus status;
    const char *old_name, *new_name; // the old one is NULL unless it was renamed
    double means[SIDE_COUNT];
    size_t run_counts[SIDE_COUNT], last_runs[SIDE_COUNT]; // of the runs that have it
    const Part *largest;
} ComparedSlice;

typedef KEYED(ComparedSlice) ComparedSlices;

// Every slice of the breakdowns. One that takes less than `least` is not tried as a rename.
ComparedSlices renames_find(const Breakdowns *breakdowns, double least);

#endif
