// The runs of one table: for each key and measure, a value per run on either side.
#ifndef COMPARE_RUNSET_H
#define COMPARE_RUNSET_H

#include "base/buffer.h"
#include "base/stats.h"
#include "compare/layout.h"

typedef enum { SIDE_OLD, SIDE_NEW, SIDE_COUNT } Side;

typedef struct {
    Samples sides[SIDE_COUNT];
} RunValues;

// It starts as {.layout = layout}, and does not own the layout.
typedef struct {
    const TableLayout *layout;
    Intern keys; // the cells of a key, each followed by a tab
    ARRAY(RunValues) series;
    size_t run_counts[SIDE_COUNT];
} RunSet;

// Rows that share a key give one value: their sum if the table is additive, else their median.
void runset_add_run(RunSet *set, Side side, const Sheet *run);

// After the last run: gives the runs of an additive table their zeros, and sorts each side.
void runset_finish(RunSet *set);

RunValues *runset_values(RunSet *set, uint32_t key, uint32_t measure);

// The first cell of a key.
Text runset_name(const RunSet *set, uint32_t key);

// Of a sorted side. NAN if it is empty.
double runset_median(const Samples *side);

void runset_free(RunSet *set);

#endif
