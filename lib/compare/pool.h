// The runs of one table, pooled: for each key and measure, a value per run on either side.
#ifndef COMPARE_POOL_H
#define COMPARE_POOL_H

#include "base/buffer.h"
#include "base/stats.h"
#include "compare/layout.h"

typedef enum { SIDE_OLD, SIDE_NEW, SIDE_COUNT } Side;

typedef struct {
    Samples sides[SIDE_COUNT];
} Series;

// It starts as {.layout = layout}, and does not own the layout.
typedef struct {
    const Layout *layout;
    Intern keys; // the cells of a key, each followed by a tab
    ARRAY(Series) series;
    size_t run_counts[SIDE_COUNT];
} Pool;

// Rows that share a key give one value: their sum if the table is additive, else their median.
void pool_add_run(Pool *pool, Side side, const Sheet *run);

// After the last run: gives the runs of an additive table their zeros, and sorts each side.
void pool_finish(Pool *pool);

Series *pool_series(Pool *pool, uint32_t key, uint32_t measure);

// The first cell of a key.
Text pool_name(const Pool *pool, uint32_t key);

// Of a sorted side. NAN if it is empty.
double pool_median(const Samples *side);

void pool_free(Pool *pool);

#endif
