#include "jank/vsync.h"

#include "base/stats.h"

enum { KEPT_TICKS = 2048, GAPS_EACH_WAY = 16, FEWEST_GAPS = 2 };

// From 500 Hz down to 10 Hz. A longer gap is a pause.
#define SHORTEST_PERIOD (2 * JANK_MS)
#define LONGEST_PERIOD (105 * JANK_MS)
#define SAME_GAP_RATIO 1.1

void jank_ticks_add(JankTicks *ticks, int64_t ts)
{
    if (ticks->count == 2 * (size_t)KEPT_TICKS) {
        memcpy(ticks->items, ticks->items + KEPT_TICKS, KEPT_TICKS * sizeof *ticks->items);
        ticks->count = KEPT_TICKS;
    }
    ARRAY_PUSH(ticks, ts);
}

int64_t jank_ticks_period(const JankTicks *ticks, int64_t ts)
{
    size_t here = JANK_COUNT_UNTIL(ticks, ts);
    size_t first = here > GAPS_EACH_WAY ? here - GAPS_EACH_WAY : 1;
    double gaps[2 * GAPS_EACH_WAY];
    size_t count = 0;
    for (size_t i = first; i < ticks->count && i < first + COUNT_OF(gaps); i++) {
        int64_t gap = ticks->items[i] - ticks->items[i - 1];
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
