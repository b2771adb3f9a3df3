#include "power/freqsum.h"

#include <math.h>

#include "base/intern.h"
#include "base/map.h"
#include "tsv/time_axis.h"
#include "tsv/trace_columns.h"
#include "tsv/writer.h"

enum { COUNTER, META };
enum { NO_CPU = -1 };
static const double AWAKE = -1;

typedef enum { IGNORED, FREQUENCY, IDLE_STATE } Meaning;

typedef struct {
    double state;
    int64_t ns;
} Stay;

// One counter of one CPU or device.
typedef struct {
    Text name;
    int64_t cpu;
    bool is_idle_state;
    double state;
    int64_t since_ns;
    Map stay_of_state;
    ARRAY(Stay) stays; // in the current interval
} Clock;

typedef struct {
    TsvReader *table;
    FreqsumOptions options;
    TimeAxis axis;
    struct {
        int name, cpu, pid, value, text;
    } column;
    Intern names;
    ARRAY(Meaning) meanings; // by name
    Map clock_numbers;       // from name and cpu
    ARRAY(Clock) clocks;
    ARRAY(void *) sorted_clocks;
    int64_t start_ns, end_ns;
    bool has_header, has_counters, has_other_clocks;
} Freqsum;

static Meaning meaning_of(Freqsum *sum, Text name)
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

static void settle(Clock *clock, int64_t ts)
{
    if (ts <= clock->since_ns)
        return;
    uint64_t key;
    memcpy(&key, &clock->state, sizeof key);
    uint32_t number = map_number(&clock->stay_of_state, key);
    Stay *stay = ARRAY_AT(&clock->stays, number);
    stay->state = clock->state;
    stay->ns += ts - clock->since_ns;
    clock->since_ns = ts;
}

static int by_name_and_cpu(const void *left, const void *right)
{
    const Clock *a = *(void *const *)left;
    const Clock *b = *(void *const *)right;
    int order = text_compare(a->name, b->name);
    return order ? order : COMPARE(a->cpu, b->cpu);
}

static int by_state(const void *left, const void *right)
{
    return COMPARE(((const Stay *)left)->state, ((const Stay *)right)->state);
}

static void write_stay(Freqsum *sum, const Clock *clock, Stay stay, int64_t total_ns)
{
    if (!sum->has_header)
        tsv_write_header(sum->options.every_ns ? "name cpu state time_ms share_pct ts"
                                               : "name cpu state time_ms share_pct");
    sum->has_header = true;
    tsv_put_cell(clock->name);
    if (clock->cpu == NO_CPU)
        tsv_put_empty();
    else
        tsv_put_int(clock->cpu);
    if (clock->is_idle_state && stay.state == AWAKE)
        tsv_put_string("active");
    else
        tsv_put_double(stay.state);
    tsv_put_ms(stay.ns);
    tsv_put_fixed(100 * (double)stay.ns / (double)total_ns, 3);
}

static void write_clock(Freqsum *sum, Clock *clock, int64_t interval_ns)
{
    int64_t total_ns = 0;
    for (size_t i = 0; i < clock->stays.count; i++)
        total_ns += clock->stays.items[i].ns;
    ARRAY_SORT(&clock->stays, by_state);
    for (size_t i = 0; i < clock->stays.count; i++) {
        write_stay(sum, clock, clock->stays.items[i], total_ns);
        if (sum->options.every_ns)
            tsv_put_int(interval_ns);
        tsv_end_row();
    }
    clock->stays.count = 0;
    map_free(&clock->stay_of_state);
}

static void write_interval(Freqsum *sum, int64_t interval_ns, int64_t end_ns)
{
    if (sum->sorted_clocks.count != sum->clocks.count) {
        for (size_t i = 0; i < sum->clocks.count; i++)
            *ARRAY_AT(&sum->sorted_clocks, i) = &sum->clocks.items[i];
        ARRAY_SORT(&sum->sorted_clocks, by_name_and_cpu);
    }
    for (size_t i = 0; i < sum->sorted_clocks.count; i++) {
        settle(sum->sorted_clocks.items[i], end_ns);
        write_clock(sum, sum->sorted_clocks.items[i], interval_ns);
    }
}

static void write_past_intervals(Freqsum *sum)
{
    while (time_axis_is_past_edge(&sum->axis)) {
        int64_t interval_ns = time_axis_interval_ns(&sum->axis);
        write_interval(sum, interval_ns, time_axis_cross_edge(&sum->axis));
    }
}

static double read_state(Freqsum *sum, Meaning meaning)
{
    int64_t whole;
    double state = parse_padded_int(tsv_cell(sum->table, sum->column.value), &whole)
                       ? (double)whole
                       : tsv_number(sum->table, sum->column.value) + 0.0; // no -0
    if (isnan(state))
        tsv_fail_empty(sum->table, sum->column.value);
    return meaning == IDLE_STATE && state == UINT32_MAX ? AWAKE : state;
}

static void read_counter(Freqsum *sum)
{
    if (!sum->has_counters)
        TRACE_COLUMNS_REQUIRE(sum->table, "name", "value", "cpu");
    sum->has_counters = true;
    int64_t ts = time_axis_read_ts(&sum->axis, sum->table);
    if (tsv_cell(sum->table, sum->column.pid).size > 0) // an app's own counter is no clock
        return;
    uint32_t name = intern_add(&sum->names, tsv_cell(sum->table, sum->column.name));
    if (name == sum->meanings.count)
        ARRAY_PUSH(&sum->meanings, meaning_of(sum, text_trim(intern_text(&sum->names, name))));
    Meaning meaning = sum->meanings.items[name];
    if (meaning == IGNORED)
        return;
    time_axis_begin(&sum->axis);
    write_past_intervals(sum);
    int64_t cpu = tsv_int_or(sum->table, sum->column.cpu, NO_CPU);
    if (cpu < NO_CPU || cpu > INT32_MAX)
        tsv_fail(sum->table, "a cpu is a number from 0 to %d; correct the cell", INT32_MAX);
    uint32_t number = map_number(&sum->clock_numbers, map_pair(name, (uint32_t)cpu));
    if (number == sum->clocks.count)
        ARRAY_PUSH(&sum->clocks, (Clock){.name = text_trim(intern_text(&sum->names, name)),
                                         .cpu = cpu,
                                         .is_idle_state = meaning == IDLE_STATE,
                                         .since_ns = MAX(ts, sum->start_ns)});
    Clock *clock = &sum->clocks.items[number];
    settle(clock, ts);
    clock->state = read_state(sum, meaning);
}

static void read_meta(Freqsum *sum)
{
    Text name = tsv_trimmed(sum->table, sum->column.name);
    if (sum->column.text == TSV_ABSENT)
        return;
    // The rows of a range follow those of the whole trace.
    if (text_is(name, "trace_start") || text_is(name, "range_start"))
        sum->start_ns = time_axis_cell_ns(sum->table, sum->column.text);
    if (text_is(name, "trace_end") || text_is(name, "range_end"))
        sum->end_ns = time_axis_cell_ns(sum->table, sum->column.text);
}

static void finish(Freqsum *sum)
{
    if (sum->clocks.count == 0)
        fail("the input has no frequency or idle counters; record the ftrace events "
             "power/cpu_frequency, power/cpu_idle and devfreq/devfreq_frequency (android-capture "
             "power does), and keep the kind counter if you give pftrace2tsv -k%s",
             sum->has_other_clocks ? "; it does have other clocks, so try --all" : "");
    sum->axis.now_ns = MAX(sum->axis.now_ns, sum->end_ns);
    write_past_intervals(sum);
    write_interval(sum, time_axis_interval_ns(&sum->axis), sum->axis.now_ns);
    if (!sum->has_header)
        fail("no time passes after the first frequency or idle state; record for longer");
}

void freqsum_run(TsvReader *table, FreqsumOptions options)
{
    static const char *const kinds[] = {"counter", "meta", NULL};
    Freqsum sum = {.table = table,
                   .options = options,
                   .axis = time_axis_make(table, options.every_ns),
                   .column = {tsv_column(table, "name"), tsv_column(table, "cpu"),
                              tsv_column(table, "pid"), tsv_column(table, "value"),
                              tsv_column(table, "text")},
                   .start_ns = -TIME_AXIS_MAX_NS,
                   .end_ns = -TIME_AXIS_MAX_NS};
    tsv_take_kinds(table, kinds);
    while (tsv_next(table))
        (tsv_kind(table) == COUNTER ? read_counter : read_meta)(&sum);
    finish(&sum);
    for (size_t i = 0; i < sum.clocks.count; i++) {
        map_free(&sum.clocks.items[i].stay_of_state);
        free(sum.clocks.items[i].stays.items);
    }
    intern_free(&sum.names);
    map_free(&sum.clock_numbers);
    free(sum.meanings.items);
    free(sum.clocks.items);
    free(sum.sorted_clocks.items);
}
