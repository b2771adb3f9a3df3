// Why a measure changed: the differences between the breakdowns of the old and the new runs.
#ifndef COMPARE_EXPLANATION_H
#define COMPARE_EXPLANATION_H

#include "compare/renames.h"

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
