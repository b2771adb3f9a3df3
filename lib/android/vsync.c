#include "android/vsync.h"

#include "base/stats.h"

enum { GAPS_EACH_WAY = 16, FEWEST_GAPS = 2 };

// From 500 Hz down to 10 Hz. A longer gap is a pause.
#define SHORTEST_PERIOD (2 * NS_PER_MS)
#define LONGEST_PERIOD (105 * NS_PER_MS)
#define SAME_GAP_RATIO 1.1

int64_t vsync_period_ns(PageStore *pages, Track *ticks, int64_t ts)
{
    size_t here = TRACK_COUNT_UNTIL(pages, ticks, Point, ts);
    size_t first = here > GAPS_EACH_WAY ? here - GAPS_EACH_WAY : 1;
    double gaps[2 * GAPS_EACH_WAY];
    size_t count = 0;
    for (size_t i = first; i < ticks->count && i < first + COUNT_OF(gaps); i++) {
        int64_t gap = TRACK_AT(pages, ticks, Point, i).ts;
        gap -= TRACK_AT(pages, ticks, Point, i - 1).ts;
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
