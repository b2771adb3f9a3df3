#include "perfetto/sort/clocks.h"

#include "base/fail.h"

enum { MAX_HOPS = 4, UNREACHABLE = MAX_HOPS + 1 };

static uint64_t key_of(uint32_t clock, uint32_t sequence)
{
    bool is_private = clock >= CLOCK_ID_FIRST_PRIVATE && clock < CLOCK_ID_FIRST_GLOBAL;
    return map_pair(is_private ? sequence : 0, clock);
}

static uint32_t number_of(Clocks *clocks, uint32_t clock, uint32_t sequence)
{
    uint32_t number = map_number(&clocks->numbers, key_of(clock, sequence));
    if (number == clocks->clocks.count)
        ARRAY_PUSH(&clocks->clocks, (Clock){.unit_ns = 1, .hops = UNREACHABLE});
    return number;
}

// Times from a corrupt trace may overflow. They wrap, and mean nothing either way.
static int64_t wrapping_sum(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static int64_t wrapping_difference(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a - (uint64_t)b);
}

static int64_t in_ns(const Clock *clock, int64_t value)
{
    return (int64_t)((uint64_t)value * (uint64_t)clock->unit_ns);
}

// Offers the other clocks of a series the way through the one at `place`.
static void add_path(Clocks *clocks, ClockColumn place)
{
    const SnapshotSeries *series = &clocks->series.items[place.series];
    int hops = clocks->clocks.items[series->clocks.items[place.column]].hops + 1;
    for (uint32_t column = 0; column < series->clocks.count; column++) {
        Clock *clock = &clocks->clocks.items[series->clocks.items[column]];
        if (hops >= clock->hops)
            continue;
        clock->hops = hops;
        clock->from = (ClockColumn){place.series, column};
        clock->to_column = place.column;
        for (size_t i = 0; i < clock->places.count; i++)
            add_path(clocks, clock->places.items[i]);
    }
}

static void fix_trace_clock(Clocks *clocks)
{
    clocks->is_fixed = true;
    if (!clocks->trace_clock)
        clocks->trace_clock = CLOCK_ID_BOOTTIME;
    uint32_t number = number_of(clocks, clocks->trace_clock, 0);
    Clock *clock = &clocks->clocks.items[number];
    clock->hops = 0;
    for (size_t i = 0; i < clock->places.count; i++)
        add_path(clocks, clock->places.items[i]);
}

static SnapshotSeries *series_of(Clocks *clocks, const uint32_t *numbers, uint32_t count)
{
    uint32_t id =
        intern_add(&clocks->lists, (Text){(const char *)numbers, count * sizeof *numbers});
    SnapshotSeries *series = ARRAY_AT(&clocks->series, id);
    if (series->clocks.count > 0)
        return series;
    for (uint32_t column = 0; column < count; column++) {
        ARRAY_PUSH(&series->clocks, numbers[column]);
        ARRAY_PUSH(&clocks->clocks.items[numbers[column]].places, (ClockColumn){id, column});
    }
    for (uint32_t column = 0; column < count; column++)
        add_path(clocks, (ClockColumn){id, column});
    return series;
}

// Adds a row with each clock's last_ns.
static void add_row(Clocks *clocks, const uint32_t *numbers, uint32_t count)
{
    SnapshotSeries *series = series_of(clocks, numbers, count);
    uint32_t trace_clock = map_get(&clocks->numbers, clocks->trace_clock);
    // Where the trace's own clock steps back, an earlier recording was joined on.
    for (uint32_t column = 0; column < count && series->values.count > 0; column++)
        if (numbers[column] == trace_clock &&
            clocks->clocks.items[trace_clock].last_ns <
                series->values.items[series->values.count - count + column])
            series->values.count = 0;
    for (uint32_t column = 0; column < count; column++) {
        Clock *clock = &clocks->clocks.items[numbers[column]];
        clock->steps_back |= series->values.count >= count &&
                             clock->last_ns < series->values.items[series->values.count - count];
        ARRAY_PUSH(&series->values, clock->last_ns);
    }
}

void clocks_add_snapshot(Clocks *clocks, uint32_t sequence, const Pb__ClockSnapshot *snapshot)
{
    if (snapshot->n_clocks > CLOCKS_MAX_PER_SNAPSHOT)
        fail("a clock snapshot has more than the limit of %d clocks; the trace is corrupt",
             CLOCKS_MAX_PER_SNAPSHOT);
    uint32_t numbers[CLOCKS_MAX_PER_SNAPSHOT];
    uint32_t primary = snapshot->primary_trace_clock;
    for (size_t i = 0; i < snapshot->n_clocks; i++) {
        const Pb__Clock *reading = snapshot->clocks[i];
        numbers[i] = number_of(clocks, reading->id, sequence);
        Clock *clock = &clocks->clocks.items[numbers[i]];
        clock->unit_ns = reading->unit_multiplier_ns ? (int64_t)reading->unit_multiplier_ns : 1;
        clock->is_incremental = reading->is_incremental;
        clock->last_ns = in_ns(clock, (int64_t)reading->timestamp);
        if (!primary && reading->id == CLOCK_ID_BOOTTIME)
            primary = CLOCK_ID_BOOTTIME;
    }
    if (primary)
        clocks->default_clock = primary;
    if (!clocks->is_fixed && (snapshot->primary_trace_clock || !clocks->trace_clock))
        clocks->trace_clock = primary;
    if (snapshot->n_clocks > 0)
        add_row(clocks, numbers, (uint32_t)snapshot->n_clocks);
}

void clocks_add_pair(Clocks *clocks, Timestamp time, int64_t boot_ts)
{
    uint32_t numbers[2];
    numbers[0] = number_of(clocks, time.clock, time.sequence);
    numbers[1] = number_of(clocks, CLOCK_ID_BOOTTIME, 0);
    clocks->clocks.items[numbers[0]].last_ns = time.value;
    clocks->clocks.items[numbers[1]].last_ns = boot_ts;
    add_row(clocks, numbers, 2);
}

// Goes by the last snapshot that is not later, or else the first. Returns the clock reached.
static const Clock *hop(const Clocks *clocks, const Clock *clock, Converted *result)
{
    const SnapshotSeries *series = &clocks->series.items[clock->from.series];
    size_t width = series->clocks.count;
    size_t count = series->values.count / width;
    const int64_t *sources = series->values.items + clock->from.column;
    size_t row = 0;
    for (size_t end = count; end - row > 1;) {
        size_t middle = row + (end - row) / 2;
        *(sources[middle * width] <= result->ts ? &row : &end) = middle;
    }
    if (row + 1 < count)
        result->lasts_ns =
            MIN(result->lasts_ns, wrapping_difference(sources[(row + 1) * width], result->ts));
    result->ts = wrapping_sum(wrapping_difference(result->ts, sources[row * width]),
                              series->values.items[row * width + clock->to_column]);
    return &clocks->clocks.items[series->clocks.items[clock->to_column]];
}

bool clocks_convert(Clocks *clocks, Timestamp *time, Converted *result)
{
    *result = (Converted){time->value, INT64_MAX};
    if (time->clock == 0)
        return true;
    if (!clocks->is_fixed)
        fix_trace_clock(clocks);
    uint32_t number = map_get(&clocks->numbers, key_of(time->clock, time->sequence));
    if (number == MAP_ABSENT)
        return false;
    Clock *source = &clocks->clocks.items[number];
    if (!time->is_in_ns) {
        time->value = in_ns(source, time->value);
        if (source->is_incremental)
            time->value = source->last_ns = wrapping_sum(source->last_ns, time->value);
        time->is_in_ns = true;
    }
    result->ts = time->value;
    for (const Clock *clock = source; clock->hops > 0; clock = hop(clocks, clock, result))
        if (clock->hops == UNREACHABLE || clock->steps_back)
            return false;
    return true;
}

void clocks_free(Clocks *clocks)
{
    for (size_t i = 0; i < clocks->clocks.count; i++)
        free(clocks->clocks.items[i].places.items);
    for (size_t i = 0; i < clocks->series.count; i++) {
        free(clocks->series.items[i].clocks.items);
        free(clocks->series.items[i].values.items);
    }
    free(clocks->clocks.items);
    free(clocks->series.items);
    map_free(&clocks->numbers);
    intern_free(&clocks->lists);
}
