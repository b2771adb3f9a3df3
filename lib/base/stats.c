#include "base/stats.h"

#include <stdint.h>
#include <string.h>

enum { INSERTION_SORT_LIMIT = 48, BYTE_VALUES = 256 };

static void insertion_sort(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        size_t at = i;
        for (; at > 0 && values[at - 1] > value; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
}

// A key that orders as the double does.
static inline uint64_t key_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 63) | (uint64_t)1 << 63);
}

// By the eight highest bits in which the keys differ, and then each part by itself. That is several
// times faster than qsort, and linear on any input.
static void radix_sort(double *values, double *scratch, size_t count)
{
    if (count <= INSERTION_SORT_LIMIT) {
        insertion_sort(values, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++)
        differing |= key_of(values[i]) ^ key_of(values[0]);
    if (differing == 0)
        return;
    int shift = MAX(56 - __builtin_clzll(differing), 0);
    size_t ends[BYTE_VALUES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        ends[(key_of(values[i]) >> shift) % BYTE_VALUES + 1]++;
    for (size_t byte = 1; byte < BYTE_VALUES; byte++)
        ends[byte] += ends[byte - 1];
    for (size_t i = 0; i < count; i++)
        scratch[ends[(key_of(values[i]) >> shift) % BYTE_VALUES]++] = values[i];
    memcpy(values, scratch, count * sizeof *values);
    for (size_t byte = 0, start = 0; shift > 0 && byte < BYTE_VALUES; start = ends[byte++])
        if (ends[byte] - start > 1)
            radix_sort(values + start, scratch, ends[byte] - start);
}

void stats_sort(double *values, size_t count)
{
    double *scratch =
        count > INSERTION_SORT_LIMIT ? memory_resize(NULL, count, sizeof *scratch) : NULL;
    radix_sort(values, scratch, count);
    free(scratch);
}

double stats_percentile(const double *sorted, size_t count, double percent)
{
    if (count == 0)
        return NAN;
    double rank = (double)(count - 1) * percent / 100;
    size_t below = (size_t)rank;
    if (below + 1 >= count)
        return sorted[count - 1];
    return sorted[below] + (rank - (double)below) * (sorted[below + 1] - sorted[below]);
}

double stats_median(double *values, size_t count)
{
    stats_sort(values, count);
    return stats_percentile(values, count, 50);
}

double stats_mean(const double *values, size_t count)
{
    Sum sum = {0};
    for (size_t i = 0; i < count; i++)
        sum_add(&sum, values[i]);
    return count ? sum_value(sum) / (double)count : NAN;
}
