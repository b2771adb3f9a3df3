// Why a measure changed: the differences between the breakdowns of the old and the new runs.
#ifndef COMPARE_EXPLANATION_H
#define COMPARE_EXPLANATION_H

#include "compare/change.h"

// A row of one run's breakdown. The texts are interned, so equal ones have the same address.
typedef struct {
    const char *phase, *slice, *cause, *culprit; // each may be empty
    const char *run, *ts;                        // where to see it
    double value;                                // in the measure's unit
} Part;

typedef struct {
    const Part *part;
    Side side;
    size_t run; // from 0 on either side
} RunPart;

typedef struct {
    ARRAY(RunPart) parts;
    size_t run_counts[SIDE_COUNT];
} Breakdowns;

typedef enum { SLICE_KEPT, SLICE_ADDED, SLICE_REMOVED, SLICE_RENAMED } SliceStatus;

typedef struct {
    Part part; // with the phase and the culprit that changed most; its value is the difference
    double medians[SIDE_COUNT];
    double q_value; // NAN if the runs are too few for a test
    SliceStatus status;
    const char *old_slice; // the name that it had, if it was renamed
} Explanation;

typedef ARRAY(Explanation) Explanations;

// Largest first. There are none unless both sides have a run.
Explanations explanation_find_all(const Breakdowns *breakdowns, const Change *change);

#endif
