// Exact statistics of doubles. A statistic of no values is NAN, which tables show as empty.
#ifndef BASE_STATS_H
#define BASE_STATS_H

#include <math.h>

#include "base/memory.h"

typedef ARRAY(double) Samples;

// A sum that carries its rounding error along. It starts as {0}.
typedef struct {
    double rounded, error;
} Sum;

static inline void sum_add(Sum *sum, double value)
{
    double total = sum->rounded + value;
    double added = total - sum->rounded;
    sum->error += (sum->rounded - (total - added)) + (value - added);
    sum->rounded = total;
}

static inline double sum_value(Sum sum)
{
    return sum.rounded + sum.error;
}

// Ascending. No value is NAN.
void stats_sort(double *values, size_t count);

// Interpolated linearly between ranks: 0 gives the least, and 100 the greatest.
double stats_percentile(const double *sorted, size_t count, double percent);

// Sorts the values on the way.
double stats_median(double *values, size_t count);

double stats_mean(const double *values, size_t count);

#endif
