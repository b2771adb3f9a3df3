// tsvcmp: runs of one table from before a change, against runs from after it.
#ifndef COMPARE_COMPARISON_H
#define COMPARE_COMPARISON_H

#include "compare/change.h"

typedef struct {
    const char *key, *measures, *more_is_better; // columns separated by commas, or NULL
    Criteria criteria;
} ComparisonOptions;

typedef struct {
    size_t worse, judged;
} ComparisonCounts;

// The first `old_count` files are the old runs. Each side has at least one.
ComparisonCounts comparison_write(Words files, size_t old_count, const ComparisonOptions *options);

#endif
