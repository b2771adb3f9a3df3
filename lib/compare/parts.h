// The breakdowns of the old and the new runs, as one list.
#ifndef COMPARE_PARTS_H
#define COMPARE_PARTS_H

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

#endif
