#include "jank/rows.h"

#include <inttypes.h>

static inline JankCpu *cpu_at(JankReading *reading, int64_t number)
{
    if (number >= JANK_MAX_CPUS)
        tsv_fail(reading->table, "CPU %" PRId64 " is past the limit of %d CPUs; check the table",
                 number, JANK_MAX_CPUS);
    return number < 0 ? NULL : ARRAY_AT(&reading->history->cpus, number);
}

static inline bool is_set(const JankReading *reading, int column)
{
    Text flag = jank_reading_cell(reading, column);
    return flag.size > 0 && flag.data[0] == '1';
}

void jank_rows_take_state(JankReading *reading)
{
    if (!reading->trace->has_states) {
        jank_reading_require(reading, "ts dur tid state");
        reading->trace->has_states = true;
    }
    JankRange range;
    bool is_closed = jank_reading_range(reading, &range);
    JankThread *thread = jank_reading_thread(reading);
    Text state = jank_reading_cell(reading, reading->column.state);
    if (!thread || state.size == 0)
        return;
    char letter = state.data[0];
    if (letter == 'X' || letter == 'Z' || letter == 'x')
        thread->is_named = false;
    if (!is_closed)
        return;
    JankSpan span = {range.ts, range.end, JANK_NO_ID, JANK_STATE_SLEEPING, false};
    if (letter == 'R' && state.size > 2) {
        span.state = JANK_STATE_RUNNING;
        span.detail = jank_reading_id(reading, reading->column.cpu);
        JankCpu *cpu = cpu_at(reading, span.detail);
        if (cpu)
            ARRAY_PUSH(&cpu->turns, (JankTurn){range.ts, range.end, thread});
        reading->history->records++;
    } else if (letter == 'R') {
        span.state = JANK_STATE_RUNNABLE;
        span.detail = is_set(reading, reading->column.irq)
                          ? 0
                          : jank_reading_id(reading, reading->column.waker);
    } else if (letter == 'W') { // how a kernel of unknown version shows preemption
        span.state = JANK_STATE_RUNNABLE;
    } else if (letter == 'D') {
        span.state = JANK_STATE_UNINTERRUPTIBLE;
        span.io_wait = is_set(reading, reading->column.io_wait);
        span.detail = (int32_t)intern_add(&reading->history->names,
                                          jank_reading_cell(reading, reading->column.blocked_on));
    }
    ARRAY_PUSH(&thread->spans, span);
    // With hundreds of threads taking turns, the room for the next spans is never in the cache.
    __builtin_prefetch(thread->spans.items + MIN(thread->spans.count + 3, thread->spans.capacity),
                       1);
    reading->history->records++;
}

void jank_rows_take_slice(JankReading *reading)
{
    if (!reading->trace->has_slices && jank_reading_cell(reading, reading->column.tid).size > 0) {
        jank_reading_require(reading, "ts dur pid name");
        reading->trace->has_slices = true;
    }
    JankRange range;
    JankThread *thread = jank_reading_range(reading, &range) ? jank_reading_thread(reading) : NULL;
    if (!thread || range.end == range.ts)
        return;
    Text name = jank_reading_cell(reading, reading->column.name);
    if (jank_may_be_landmark(name))
        jank_frames_add_slice(reading->frames, thread, range, name);
    if (!jank_thread_is_busy(thread, range.ts))
        thread->busy.ts = range.ts;
    thread->busy.end = MAX(thread->busy.end, range.end);
    if (!reading->trace->keeps_history)
        return;
    ARRAY_PUSH(&thread->slices,
               (JankSlice){thread->busy.end, range.ts, range.end, thread->texts.size,
                           (uint32_t)name.size, jank_reading_id(reading, reading->column.peer)});
    buffer_append(&thread->texts, name);
    reading->history->records++;
}

static void add_point(JankReading *reading, JankPoints *points, int64_t ts, int64_t value)
{
    ARRAY_PUSH(points, (JankPoint){ts, value});
    reading->history->records++;
}

static int64_t khz_of_row(const JankReading *reading)
{
    double khz = tsv_number(reading->table, reading->column.value);
    return khz > 0 && khz < INT32_MAX ? (int64_t)khz : 0;
}

void jank_rows_take_counter(JankReading *reading)
{
    Text name = jank_reading_cell(reading, reading->column.name);
    if (text_is(name, "VSYNC-app")) {
        jank_frames_add_tick(reading->frames, jank_reading_advance(reading));
        return;
    }
    bool is_clock = text_is(name, "cpufreq");
    if (!reading->trace->keeps_history ||
        !(is_clock || (text_starts_with(name, "Cpu ") && text_ends_with(name, " Max Freq Limit"))))
        return;
    int64_t ts = jank_reading_advance(reading);
    int64_t number = jank_reading_id(reading, reading->column.cpu);
    if (number < 0 && !is_clock)
        parse_int(text_head(text_from(name, 4), text_find(text_from(name, 4), " ")), &number);
    JankCpu *cpu = cpu_at(reading, number);
    if (cpu)
        add_point(reading, is_clock ? &cpu->khz : &cpu->cap_khz, ts, khz_of_row(reading));
}

// The leaf's symbol or, where it has none, its library.
static Text leaf_of(Text stack)
{
    size_t start = stack.size;
    while (start > 0 && stack.data[start - 1] != ';')
        start--;
    Text leaf = text_from(stack, start);
    size_t tick = text_find(leaf, "`");
    if (tick == TEXT_NOT_FOUND)
        return text_starts_with(leaf, "0x") ? TEXT("") : leaf;
    Text symbol = text_from(leaf, tick + 1);
    return text_starts_with(symbol, "0x") ? text_head(leaf, tick) : symbol;
}

void jank_rows_take_sample(JankReading *reading)
{
    int64_t ts = jank_reading_advance(reading);
    JankThread *thread = jank_reading_thread(reading);
    Text leaf = leaf_of(jank_reading_cell(reading, reading->column.stack));
    if (thread && leaf.size > 0)
        add_point(reading, &thread->samples, ts, intern_add(&reading->history->names, leaf));
}

void jank_rows_take_cpu(JankReading *reading)
{
    JankCpu *cpu = cpu_at(reading, jank_reading_id(reading, reading->column.cpu));
    int32_t cluster = jank_reading_id(reading, reading->column.cluster);
    if (!cpu)
        return;
    cpu->has_cluster = cluster >= 0;
    cpu->cluster = MIN(cluster, JANK_MAX_CLUSTERS - 1);
    cpu->capacity = jank_reading_id(reading, reading->column.capacity);
    cpu->max_khz = jank_reading_id(reading, reading->column.max_khz);
}

static bool is_actual(const JankReading *reading)
{
    Text timeline = tsv_trimmed(reading->table, reading->column.timeline);
    if (!text_is(timeline, "actual") && !text_is(timeline, "expected"))
        tsv_fail(reading->table, "'%.*s' is no timeline; it is 'actual' or 'expected'",
                 TEXT_ARGS(timeline));
    return text_is(timeline, "actual");
}

void jank_rows_take_frame(JankReading *reading)
{
    if (!reading->trace->has_timeline) {
        jank_reading_require(reading, "ts dur pid timeline frame layer jank_type");
        reading->trace->has_timeline = true;
    }
    JankTimelineRow row = {
        .token = jank_reading_number(reading, reading->column.frame, INT64_MAX),
        .display_token = jank_reading_number(reading, reading->column.display_frame, INT64_MAX),
        .is_actual = is_actual(reading),
        .type_names = jank_reading_cell(reading, reading->column.jank_type),
    };
    row.is_cut = !jank_reading_range(reading, &row.range);
    if (row.is_cut && !row.is_actual)
        return;
    Text layer = tsv_trimmed(reading->table, reading->column.layer);
    if (layer.size > 0 || (row.display_token >= 0 && row.display_token != row.token))
        row.process = jank_reading_process(reading);
    else if (reading->trace->keeps_history)
        jank_displays_add(&reading->trace->displays, row.token, row.is_actual, row.range);
    if (row.process && row.process->name.size == 0)
        jank_history_process(reading->history, row.process->pid, jank_layer_owner(layer));
    jank_frames_add_row(reading->frames, &row);
}
