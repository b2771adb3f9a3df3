#include "compare/ranksum.h"

// Ranks are doubled, so that the mean rank of a tie is whole.
typedef struct {
    ARRAY(size_t) ranks; // of both sides, ascending
    size_t sum;          // of the first side
    double tie_term;     // the sum of t^3 - t over ties of t values
} Ranking;

static size_t count_equal(const Samples *side, size_t from, double value)
{
    size_t count = 0;
    while (from + count < side->count && side->items[from + count] == value)
        count++;
    return count;
}

static Ranking rank(const Samples *a, const Samples *b)
{
    Ranking ranking = {0};
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        bool a_is_next = j == b->count || (i < a->count && a->items[i] < b->items[j]);
        double value = a_is_next ? a->items[i] : b->items[j];
        size_t in_a = count_equal(a, i, value);
        size_t tied = in_a + count_equal(b, j, value);
        size_t doubled_rank = 2 * (i + j) + tied + 1;
        for (size_t k = 0; k < tied; k++)
            ARRAY_PUSH(&ranking.ranks, doubled_rank);
        ranking.sum += in_a * doubled_rank;
        ranking.tie_term += pow((double)tied, 3) - (double)tied;
        i += in_a;
        j += tied - in_a;
    }
    return ranking;
}

// Takes the ranks one by one: ways[k][s] counts the choices of k of them that add up to s.
static void count_ways(RankSum *test, const Ranking *ranking, size_t chosen)
{
    size_t width = 2 * ranking->ranks.count * chosen + 1;
    double *ways = memory_zeroed((chosen + 1) * width, sizeof *ways);
    ways[0] = 1;
    for (size_t i = 0; i < ranking->ranks.count; i++) {
        size_t next = ranking->ranks.items[i];
        for (size_t k = MIN(i + 1, chosen); k > 0; k--)
            for (size_t sum = (k - 1) * k; sum <= (k - 1) * next; sum++)
                ways[k * width + sum + next] += ways[(k - 1) * width + sum];
    }
    test->ways.count = 0;
    for (size_t sum = 0; sum < width; sum++)
        ARRAY_PUSH(&test->ways, ways[chosen * width + sum]);
    free(ways);
}

static double exact_p(RankSum *test, const Ranking *ranking, size_t chosen)
{
    Text ranks = {(const char *)ranking->ranks.items, ranking->ranks.count * sizeof(size_t)};
    if (chosen != test->chosen || !text_equal(ranks, buffer_text(&test->ranks))) {
        count_ways(test, ranking, chosen);
        test->chosen = chosen;
        test->ranks.size = 0;
        buffer_append(&test->ranks, ranks);
    }
    double mean = (double)(chosen * (ranking->ranks.count + 1));
    double all = 0;
    double as_far = 0;
    for (size_t sum = 0; sum < test->ways.count; sum++) {
        all += test->ways.items[sum];
        if (fabs((double)sum - mean) >= fabs((double)ranking->sum - mean))
            as_far += test->ways.items[sum];
    }
    return as_far / all;
}

static double normal_p(const Ranking *ranking, size_t chosen)
{
    double total = (double)ranking->ranks.count;
    double count = (double)chosen;
    double distance = fabs((double)ranking->sum - count * (total + 1)) / 2;
    double variance =
        count * (total - count) / 12 * (total + 1 - ranking->tie_term / (total * (total - 1)));
    return distance > 0.5 ? erfc((distance - 0.5) / sqrt(2 * variance)) : 1;
}

double ranksum_p(RankSum *test, const Samples *a, const Samples *b)
{
    if (a->count > b->count)
        return ranksum_p(test, b, a);
    Ranking ranking = rank(a, b);
    double p = a->count * b->count <= RANKSUM_EXACT_PAIRS ? exact_p(test, &ranking, a->count)
                                                          : normal_p(&ranking, a->count);
    free(ranking.ranks.items);
    return p;
}

double ranksum_least_p(size_t a_count, size_t b_count)
{
    double splits = 1;
    for (size_t i = 1; i <= a_count; i++)
        splits = splits * (double)(b_count + i) / (double)i;
    return 2 / splits;
}

void ranksum_free(RankSum *test)
{
    buffer_free(&test->ranks);
    free(test->ways.items);
}
