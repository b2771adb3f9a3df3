#include "android/vsync.h"

#include "base/stats.h"

enum { GAPS_EACH_WAY = 16, FEWEST_GAPS = 2, FEWEST_GAPS_IN_A_ROW = 4 };

// From 500 Hz down to 10 Hz. A longer gap is a pause.
#define SHORTEST_PERIOD (2 * NS_PER_MS)
#define LONGEST_PERIOD (105 * NS_PER_MS)
#define SAME_GAP_RATIO 1.1

static int64_t gap_before(Ticks ticks, size_t position)
{
    int64_t ts = vsync_tick_ts(ticks, position);
    return ts - vsync_tick_ts(ticks, position - 1);
}

int64_t vsync_usual_gap_ns(Ticks ticks, int64_t ts)
{
    size_t here = vsync_count_until(ticks, ts);
    size_t first = here > GAPS_EACH_WAY ? here - GAPS_EACH_WAY : 1;
    double gaps[2 * GAPS_EACH_WAY];
    size_t count = 0;
    for (size_t i = first; i < ticks.track->count && i < first + COUNT_OF(gaps); i++) {
        int64_t gap = gap_before(ticks, i);
        if (gap >= SHORTEST_PERIOD && gap <= LONGEST_PERIOD)
            gaps[count++] = (double)gap;
    }
    stats_sort(gaps, count);
    size_t best = 0;
    size_t best_count = 0;
    for (size_t low = 0, high = 0; low < count; low++) {
        while (high < count && gaps[high] <= gaps[low] * SAME_GAP_RATIO)
            high++;
        if (high - low > best_count) {
            best = low;
            best_count = high - low;
        }
    }
    return best_count < FEWEST_GAPS ? 0 : llround(stats_percentile(gaps + best, best_count, 50));
}

static bool are_same(int64_t a_ns, int64_t b_ns)
{
    return (double)MAX(a_ns, b_ns) <= (double)MIN(a_ns, b_ns) * SAME_GAP_RATIO;
}

int64_t vsync_period_ns(Ticks ticks, int64_t ts)
{
    int64_t usual_ns = vsync_usual_gap_ns(ticks, ts);
    if (usual_ns == 0)
        return 0;
    size_t here = MIN(MAX(vsync_count_until(ticks, ts), 1), ticks.track->count - 1);
    int64_t gap = gap_before(ticks, here);
    if (are_same(gap, usual_ns) || gap < SHORTEST_PERIOD || gap > LONGEST_PERIOD)
        return usual_ns;
    size_t first = here;
    size_t last = here;
    while (first > 1 && here - first < GAPS_EACH_WAY && are_same(gap_before(ticks, first - 1), gap))
        first--;
    while (last + 1 < ticks.track->count && last - here < GAPS_EACH_WAY &&
           are_same(gap_before(ticks, last + 1), gap))
        last++;
    int64_t count = (int64_t)(last - first) + 1;
    int64_t end = vsync_tick_ts(ticks, last);
    return count < FEWEST_GAPS_IN_A_ROW ? usual_ns
                                        : (end - vsync_tick_ts(ticks, first - 1)) / count;
}
