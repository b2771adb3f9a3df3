// The values of one group, and their statistics. Integers stay exact over all 64 bits.
#ifndef TABLE_DISTRIBUTION_H
#define TABLE_DISTRIBUTION_H

#include <stdbool.h>

#include "base/stats.h"

#define DISTRIBUTION_COLUMNS "count sum mean min p50 p90 p99 max"

// It starts as {0}.
typedef struct {
    Samples values;
    ARRAY(__int128_t) large; // the integers that a double would round
    bool has_fraction;
} Distribution;

void distribution_add(Distribution *distribution, double value);
void distribution_add_integer(Distribution *distribution, __int128_t value);

// Adds DISTRIBUTION_COLUMNS to the output's row, and frees the values.
void distribution_put(Distribution *distribution);

#endif
