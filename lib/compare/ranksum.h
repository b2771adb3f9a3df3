// The two-sided Mann-Whitney test, with mean ranks for ties.
#ifndef COMPARE_RANKSUM_H
#define COMPARE_RANKSUM_H

#include "base/buffer.h"
#include "base/stats.h"

// The test is exact while the product of the two counts is at most this, and normal beyond.
enum { RANKSUM_EXACT_PAIRS = 2500 };

// Remembers the last distribution, since most cells of a table need the same one. Starts as {0}.
typedef struct {
    Buffer ranks;
    size_t chosen;
    Samples ways; // how many choices of `chosen` ranks have each doubled sum
} RankSum;

// The share of all ways to split the values into two such sides that differ at least as much.
// Both sides are sorted, and neither is empty.
double ranksum_p(RankSum *test, const Samples *a, const Samples *b);

// What sides of these sizes give when they do not overlap.
double ranksum_least_p(size_t a_count, size_t b_count);

void ranksum_free(RankSum *test);

#endif
