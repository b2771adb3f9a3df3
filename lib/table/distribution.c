#include "table/distribution.h"

#include "base/fail.h"
#include "table/rounding.h"
#include "tsv/writer.h"

enum { DECIMALS = 6, MILLION = 1000000 };

static const int percents[] = {0, 50, 90, 99, 100};
static const int64_t exact_limit = (int64_t)1 << 53;

void distribution_add(Distribution *distribution, double value)
{
    distribution->has_fraction |= value != floor(value) || fabs(value) > (double)exact_limit;
    ARRAY_PUSH(&distribution->values, value);
}

void distribution_add_integer(Distribution *distribution, __int128_t value)
{
    if (value >= -exact_limit && value <= exact_limit)
        ARRAY_PUSH(&distribution->values, (double)(int64_t)value);
    else
        ARRAY_PUSH(&distribution->large, value);
}

// Writes the quotient with up to DECIMALS decimals.
static void put_quotient(__int128_t dividend, size_t divisor)
{
    __uint128_t magnitude = (__uint128_t)(dividend < 0 ? -dividend : dividend);
    __uint128_t millionths = (magnitude * MILLION + divisor / 2) / divisor;
    bool is_negative = dividend < 0 && millionths > 0;
    char room[48];
    char *end = room + sizeof room;
    char *start = end;
    for (int place = -DECIMALS; place <= 0 || millionths > 0; place++, millionths /= 10) {
        if (place == 0)
            *--start = '.';
        *--start = (char)('0' + millionths % 10);
    }
    while (end[-1] == '0')
        end--;
    end -= end[-1] == '.';
    if (is_negative)
        *--start = '-';
    tsv_put_text((Text){start, (size_t)(end - start)});
}

static int ascending(const void *left, const void *right)
{
    return COMPARE(*(const __int128_t *)left, *(const __int128_t *)right);
}

// In order come the large negative integers, then the small ones, then the other large ones.
static __int128_t integer_at(const Distribution *sorted, size_t large_negatives, size_t rank)
{
    if (rank < large_negatives)
        return sorted->large.items[rank];
    if (rank - large_negatives < sorted->values.count)
        return (int64_t)sorted->values.items[rank - large_negatives];
    return sorted->large.items[rank - sorted->values.count];
}

static void put_integers(Distribution *distribution, size_t count)
{
    stats_sort(distribution->values.items, distribution->values.count);
    ARRAY_SORT(&distribution->large, ascending);
    size_t negatives = 0;
    while (negatives < distribution->large.count && distribution->large.items[negatives] < 0)
        negatives++;
    __int128_t sum = 0;
    for (size_t rank = 0; rank < count; rank++)
        sum += integer_at(distribution, negatives, rank);
    put_quotient(sum, 1);
    put_quotient(sum, count);
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        size_t hundredths = (count - 1) * (size_t)percents[i];
        __int128_t below = integer_at(distribution, negatives, hundredths / 100);
        __int128_t above = integer_at(distribution, negatives, (hundredths + 99) / 100);
        put_quotient(below * 100 + (above - below) * (int)(hundredths % 100), 100);
    }
}

static void put_fractions(Distribution *distribution, size_t count)
{
    Samples *values = &distribution->values;
    for (size_t i = 0; i < distribution->large.count; i++)
        ARRAY_PUSH(values, (double)distribution->large.items[i]);
    stats_sort(values->items, count);
    Sum sum = {0};
    for (size_t i = 0; i < count; i++)
        sum_add(&sum, values->items[i]);
    if (!isfinite(sum_value(sum)))
        fail("the sum is too large to hold; check the column for a wrong value");
    tsv_put_double(rounding_value(sum_value(sum)));
    tsv_put_double(rounding_value(sum_value(sum) / (double)count));
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        double value = stats_percentile(values->items, count, percents[i]);
        bool is_interpolated = (count - 1) * (size_t)percents[i] % 100 != 0;
        tsv_put_double(is_interpolated ? rounding_value(value) : value);
    }
}

void distribution_put(Distribution *distribution)
{
    size_t count = distribution->values.count + distribution->large.count;
    tsv_put_uint(count);
    if (count == 0)
        for (size_t i = 0; i < 2 + COUNT_OF(percents); i++)
            tsv_put_empty();
    else if (distribution->has_fraction)
        put_fractions(distribution, count);
    else
        put_integers(distribution, count);
    free(distribution->values.items);
    free(distribution->large.items);
}
