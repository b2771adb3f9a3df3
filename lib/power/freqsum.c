#include "power/freqsum.h"

#include <math.h>

#include "base/map.h"
#include "power/suspend.h"
#include "trace/intervals.h"
#include "tsv/writer.h"

static const double AWAKE = -1, SUSPENDED = INFINITY;

typedef enum { IGNORED, FREQUENCY, IDLE_STATE } CounterType;

typedef struct {
    double state;
    int64_t ns;
} Residency;

// One counter of one CPU or device.
typedef struct {
    Text name;
    int64_t cpu;
    bool is_idle_state;
    double state;
    int64_t since_ns;
    Map residency_of_state;
    ARRAY(Residency) residencies; // in the current interval
} FrequencyCounter;

typedef struct {
    Source *source;
    FreqsumOptions options;
    Intervals intervals;
    int64_t now_ns, suspended_until_ns;
    Map clock_numbers; // from name and cpu
    ARRAY(FrequencyCounter) clocks;
    ARRAY(void *) sorted_clocks;

    bool has_header, has_other_clocks;
} Freqsum;

static CounterType type_of(Freqsum *sum, Text name)
{
    if (text_is(name, "cpuidle"))
        return IDLE_STATE;
    bool is_clock = text_ends_with(name, " Frequency");
    sum->has_other_clocks |= is_clock;
    bool is_wanted = text_is(name, "cpufreq") || text_is(name, "gpufreq") ||
                     text_starts_with(name, "devfreq_") ||
                     (is_clock && (sum->options.all_clocks || text_contains(name, "devfreq")));
    return is_wanted ? FREQUENCY : IGNORED;
}

static void add_time(FrequencyCounter *clock, double state, int64_t ts)
{
    if (ts <= clock->since_ns)
        return;
    uint64_t key;
    memcpy(&key, &state, sizeof key);
    uint32_t number = map_number(&clock->residency_of_state, key);
    Residency *residency = ARRAY_AT(&clock->residencies, number);
    residency->state = state;
    residency->ns += ts - clock->since_ns;
    clock->since_ns = ts;
}

// A suspended phone has no frequency, so that time is in no row of a clock.
static void settle(const Freqsum *sum, FrequencyCounter *clock, int64_t ts)
{
    int64_t resumed_ns = MIN(ts, sum->suspended_until_ns);
    if (clock->is_idle_state)
        add_time(clock, SUSPENDED, resumed_ns);
    clock->since_ns = MAX(clock->since_ns, resumed_ns);
    add_time(clock, clock->state, ts);
}

static int by_name_and_cpu(const void *left, const void *right)
{
    const FrequencyCounter *a = *(void *const *)left;
    const FrequencyCounter *b = *(void *const *)right;
    int order = text_compare(a->name, b->name);
    return order ? order : COMPARE(a->cpu, b->cpu);
}

static int by_state(const void *left, const void *right)
{
    return COMPARE(((const Residency *)left)->state, ((const Residency *)right)->state);
}

static void write_residency(Freqsum *sum, const FrequencyCounter *clock, Residency residency,
                            int64_t total_ns)
{
    if (!sum->has_header)
        tsv_write_header(sum->options.every_ns ? FREQSUM_COLUMNS " ts" : FREQSUM_COLUMNS);
    sum->has_header = true;
    tsv_put_cell(clock->name);
    tsv_put_int_or_none(clock->cpu);
    if (clock->is_idle_state && residency.state == AWAKE)
        tsv_put_string("active");
    else if (clock->is_idle_state && residency.state == SUSPENDED)
        tsv_put_string("suspended");
    else
        tsv_put_double(residency.state);
    tsv_put_ms(residency.ns);
    tsv_put_fixed(100 * (double)residency.ns / (double)total_ns, 3);
}

static void write_clock(Freqsum *sum, FrequencyCounter *clock, int64_t interval_ns)
{
    int64_t total_ns = 0;
    for (size_t i = 0; i < clock->residencies.count; i++)
        total_ns += clock->residencies.items[i].ns;
    ARRAY_SORT(&clock->residencies, by_state);
    for (size_t i = 0; i < clock->residencies.count; i++) {
        write_residency(sum, clock, clock->residencies.items[i], total_ns);
        if (sum->options.every_ns)
            tsv_put_int(interval_ns);
        tsv_end_row();
    }
    clock->residencies.count = 0;
    map_free(&clock->residency_of_state);
}

static void write_interval(Freqsum *sum, int64_t interval_ns, int64_t end_ns)
{
    if (sum->sorted_clocks.count != sum->clocks.count) {
        for (size_t i = 0; i < sum->clocks.count; i++)
            *ARRAY_AT(&sum->sorted_clocks, i) = &sum->clocks.items[i];
        ARRAY_SORT(&sum->sorted_clocks, by_name_and_cpu);
    }
    for (size_t i = 0; i < sum->sorted_clocks.count; i++) {
        settle(sum, sum->sorted_clocks.items[i], end_ns);
        write_clock(sum, sum->sorted_clocks.items[i], interval_ns);
    }
}

static void pass_time(Freqsum *sum, int64_t ts)
{
    for (Range ended; intervals_pass(&sum->intervals, ts, &ended);)
        write_interval(sum, ended.ts, ended.end);
}

// NULL for a counter of no interest.
static FrequencyCounter *find_clock(Freqsum *sum, const Row *row)
{
    const Source *source = sum->source;
    const Series *series = source_series(source, row->owner);
    uint64_t key = map_combine((uint64_t)series->cpu, series->name);
    if (series->pid != ROW_NONE) // an app's own counter is no clock
        return NULL;
    if (map_get(&sum->clock_numbers, key) == MAP_ABSENT) {
        Text name = text_trim(source_text(source, series->name));
        CounterType type = type_of(sum, name);
        if (type == IGNORED)
            return NULL;
        if (series->cpu != ROW_NONE && (series->cpu < 0 || series->cpu > INT32_MAX))
            source_fail(source, "a cpu is a number from 0 to %d; correct the cell", INT32_MAX);
        map_number(&sum->clock_numbers, key);
        ARRAY_PUSH(&sum->clocks,
                   (FrequencyCounter){.name = name,
                                      .cpu = series->cpu,
                                      .is_idle_state = type == IDLE_STATE,
                                      .since_ns = MAX(row->ts, source_range(source).ts)});
    }
    return &sum->clocks.items[map_get(&sum->clock_numbers, key)];
}

static void read_counter(Freqsum *sum, const Row *row)
{
    sum->now_ns = row->ts;
    FrequencyCounter *clock = find_clock(sum, row);
    if (!clock)
        return;
    intervals_begin(&sum->intervals, sum->source, row->ts);
    pass_time(sum, row->ts);
    settle(sum, clock, row->ts);
    if (isnan(row->value.real))
        source_integer(sum->source); // which says that it is empty
    clock->state = clock->is_idle_state && row->value.real == UINT32_MAX
                       ? AWAKE
                       : row->value.real + 0.0; // no -0
}

static void read_suspend(Freqsum *sum, const Row *row)
{
    pass_time(sum, row->ts);
    for (size_t i = 0; i < sum->clocks.count; i++)
        settle(sum, &sum->clocks.items[i], row->ts);
    sum->suspended_until_ns = MAX(sum->suspended_until_ns, row->ts + row->dur);
}

static void finish(Freqsum *sum)
{
    if (sum->clocks.count == 0)
        fail("the input has no frequency or idle counters; record the ftrace events "
             "power/cpu_frequency, power/cpu_idle and devfreq/devfreq_frequency (android-capture "
             "power does), and keep the kind counter if you give pftrace2tsv -k%s",
             sum->has_other_clocks ? "; it does have other clocks, so try --all" : "");
    sum->now_ns = MAX(sum->now_ns, source_range(sum->source).end);
    pass_time(sum, sum->now_ns);
    write_interval(sum, intervals_start_ts(&sum->intervals), sum->now_ns);
    if (!sum->has_header)
        fail("no time passes after the first frequency or idle state; record for longer");
}

void freqsum_run(Source *source, FreqsumOptions options)
{
    Freqsum sum = {.source = source,
                   .options = options,
                   .intervals = intervals_make(options.every_ns),
                   .suspended_until_ns = INT64_MIN};
    source_start(source, (Request){.kinds = ONLY(COUNTER) | ONLY(SLICE) | ONLY(META),
                                   .unwarned = ONLY(SLICE),
                                   .columns = "name value cpu",
                                   .only_kind = KIND_COUNTER,
                                   .takes_track = suspend_is_track,
                                   .needs_one_recording = true});
    for (const Row *row; (row = source_next(source));)
        if (row->kind == KIND_COUNTER)
            read_counter(&sum, row);
        else if (row->kind == KIND_SLICE && suspend_is_row(row))
            read_suspend(&sum, row);
    finish(&sum);
    for (size_t i = 0; i < sum.clocks.count; i++) {
        map_free(&sum.clocks.items[i].residency_of_state);
        free(sum.clocks.items[i].residencies.items);
    }
    map_free(&sum.clock_numbers);
    free(sum.clocks.items);
    free(sum.sorted_clocks.items);
}
