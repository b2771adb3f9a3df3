#include "jank/trace.h"

#include <inttypes.h>

#include "tsv/number.h"

// Tokens count up, so a table indexed by their low bits holds the latest half minute.
enum { DISPLAY_FRAME_SLOTS = 1 << 14 };

#define SETTLE_INTERVAL (50 * JANK_MS)
#define LATEST_TS (INT64_C(1) << 61) // so that no sum of a few times overflows

// The kinds that frames alone need come first, and the last of them only until a timeline shows.
typedef enum { META, PROCESS, FRAME, SLICE, COUNTER, STATE, THREAD, CPU, SAMPLE } Kind;
static const char *const ALL_KINDS[] = {"meta",  "process", "frame", "slice",  "counter",
                                        "state", "thread",  "cpu",   "sample", NULL};
static const char *const FRAME_KINDS[] = {"meta", "process", "frame", "slice", "counter", NULL};
static const char *const TIMELINE_KINDS[] = {"meta", "process", "frame", "slice", NULL};

typedef struct {
    int ts, dur, cpu, pid, tid, process, thread, state, waker, irq, io_wait, blocked_on, name, peer;
    int value, text, cluster, capacity, max_khz, stack;
    int timeline, frame, display_frame, layer, jank_type;
} Columns;

typedef struct {
    TsvReader *table;
    Columns column;
    JankTrace *trace;
    JankHistory *history;
    JankFrames *frames;
    int64_t now_ts, settle_ts;
    bool has_timeline;
} Reading;

static Columns find_columns(const TsvReader *table)
{
    const char *remedy = "pipe a trace through pftrace2tsv, without -c";
    tsv_require(table, "kind", remedy);
#define COLUMN(name) .name = tsv_column(table, #name)
    return (Columns){
        COLUMN(ts),        COLUMN(dur),      COLUMN(cpu),     COLUMN(pid),
        COLUMN(tid),       COLUMN(process),  COLUMN(thread),  COLUMN(state),
        COLUMN(waker),     COLUMN(irq),      COLUMN(io_wait), COLUMN(blocked_on),
        COLUMN(name),      COLUMN(peer),     COLUMN(value),   COLUMN(text),
        COLUMN(cluster),   COLUMN(capacity), COLUMN(max_khz), COLUMN(stack),
        COLUMN(timeline),  COLUMN(frame),    COLUMN(layer),   COLUMN(display_frame),
        COLUMN(jank_type),
    };
#undef COLUMN
}

// A row of a kind whose columns were cut away would otherwise pass for one with no data.
static void require_columns(const TsvReader *table, Kind kind)
{
    static const char *const NEEDED[][8] = {
        [FRAME] = {"ts", "dur", "pid", "timeline", "frame", "layer", "jank_type"},
        [SLICE] = {"ts", "dur", "pid", "name"},
        [STATE] = {"ts", "dur", "tid", "state"},
    };
    for (const char *const *name = NEEDED[kind]; *name; name++)
        tsv_require(table, *name, "run pftrace2tsv without -c");
}

_Noreturn static void fail_range(const Reading *reading, int column, int64_t value)
{
    tsv_fail(reading->table, "the %s %" PRId64 " is out of range; check that the table is whole",
             tsv_column_name(reading->table, column), value);
}

// A number up to `most`, or -1 if the cell is empty or negative.
static inline int64_t bounded(const Reading *reading, int column, int64_t most)
{
    int64_t value = tsv_int_or(reading->table, column, -1);
    if (value > most)
        fail_range(reading, column, value);
    return MAX(value, -1);
}

static inline int32_t id_in(const Reading *reading, int column)
{
    return (int32_t)bounded(reading, column, INT32_MAX);
}

static inline Text cell(const Reading *reading, int column)
{
    return tsv_cell(reading->table, column);
}

static void settle(Reading *reading)
{
    jank_history_forget(reading->history, jank_frames_settle(reading->frames, reading->now_ts));
    reading->settle_ts = reading->now_ts + SETTLE_INTERVAL;
}

// Moves the clock to the row.
static inline int64_t advance(Reading *reading)
{
    int64_t ts = tsv_int(reading->table, reading->column.ts);
    if (ts < 0 || ts > LATEST_TS)
        fail_range(reading, reading->column.ts, ts);
    tsv_check_order(reading->table, &reading->now_ts, ts);
    if (ts >= reading->settle_ts)
        settle(reading);
    return ts;
}

// False for a row that never closed.
static inline bool read_range(Reading *reading, JankRange *range)
{
    int64_t ts = advance(reading);
    *range = (JankRange){ts, ts + bounded(reading, reading->column.dur, LATEST_TS)};
    return range->end >= ts;
}

static JankProcess *process_of_row(Reading *reading)
{
    int32_t pid = id_in(reading, reading->column.pid);
    return pid < 0 ? NULL
                   : jank_history_process(reading->history, pid,
                                          cell(reading, reading->column.process));
}

static JankThread *name_thread(Reading *reading, JankThread *thread, int32_t tid)
{
    if (!thread)
        thread = jank_history_new_thread(reading->history, tid);
    JankProcess *process = process_of_row(reading);
    jank_history_name_thread(reading->history, thread, process,
                             cell(reading, reading->column.thread));
    thread->is_named = process && tsv_kind(reading->table) != THREAD;
    return thread;
}

// NULL if the row has no thread.
static inline JankThread *thread_of_row(Reading *reading)
{
    int32_t tid = id_in(reading, reading->column.tid);
    if (tid <= 0)
        return NULL;
    JankThread *thread = jank_history_find_thread(reading->history, tid);
    if (thread && (thread->is_named ||
                   (thread->name.size > 0 && cell(reading, reading->column.pid).size == 0)))
        return thread;
    return name_thread(reading, thread, tid);
}

static inline JankCpu *cpu_at(Reading *reading, int64_t number)
{
    if (number >= JANK_MAX_CPUS)
        tsv_fail(reading->table, "CPU %" PRId64 " is past the limit of %d CPUs; check the table",
                 number, JANK_MAX_CPUS);
    return number < 0 ? NULL : ARRAY_AT(&reading->history->cpus, number);
}

static inline bool is_set(const Reading *reading, int column)
{
    Text flag = cell(reading, column);
    return flag.size > 0 && flag.data[0] == '1';
}

static inline void read_state(Reading *reading)
{
    if (!reading->trace->has_states) {
        require_columns(reading->table, STATE);
        reading->trace->has_states = true;
    }
    JankRange range;
    bool is_closed = read_range(reading, &range);
    JankThread *thread = thread_of_row(reading);
    Text state = cell(reading, reading->column.state);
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
        span.detail = id_in(reading, reading->column.cpu);
        JankCpu *cpu = cpu_at(reading, span.detail);
        if (cpu)
            ARRAY_PUSH(&cpu->turns, (JankTurn){range.ts, range.end, thread});
        reading->history->records++;
    } else if (letter == 'R') {
        span.state = JANK_STATE_RUNNABLE;
        span.detail =
            is_set(reading, reading->column.irq) ? 0 : id_in(reading, reading->column.waker);
    } else if (letter == 'W') { // how a kernel of unknown version shows preemption
        span.state = JANK_STATE_RUNNABLE;
    } else if (letter == 'D') {
        span.state = JANK_STATE_UNINTERRUPTIBLE;
        span.io_wait = is_set(reading, reading->column.io_wait);
        span.detail = (int32_t)intern_add(&reading->history->names,
                                          cell(reading, reading->column.blocked_on));
    }
    ARRAY_PUSH(&thread->spans, span);
    reading->history->records++;
}

static inline void read_slice(Reading *reading)
{
    if (!reading->trace->has_slices && cell(reading, reading->column.tid).size > 0) {
        require_columns(reading->table, SLICE);
        reading->trace->has_slices = true;
    }
    JankRange range;
    JankThread *thread = read_range(reading, &range) ? thread_of_row(reading) : NULL;
    if (!thread || range.end == range.ts)
        return;
    Text name = cell(reading, reading->column.name);
    if (jank_may_be_landmark(name))
        jank_frames_add_slice(reading->frames, thread, range, name);
    if (!jank_thread_is_busy(thread, range.ts))
        thread->busy.ts = range.ts;
    thread->busy.end = MAX(thread->busy.end, range.end);
    if (!reading->trace->keeps_history)
        return;
    ARRAY_PUSH(&thread->slices,
               (JankSlice){thread->busy.end, range.ts, range.end, thread->texts.size,
                           (uint32_t)name.size, id_in(reading, reading->column.peer)});
    buffer_append(&thread->texts, name);
    reading->history->records++;
}

static void add_point(Reading *reading, JankPoints *points, int64_t ts, int64_t value)
{
    ARRAY_PUSH(points, (JankPoint){ts, value});
    reading->history->records++;
}

static int64_t khz_of_row(const Reading *reading)
{
    double khz = tsv_number(reading->table, reading->column.value);
    return khz > 0 && khz < INT32_MAX ? (int64_t)khz : 0;
}

static inline void read_counter(Reading *reading)
{
    Text name = cell(reading, reading->column.name);
    if (text_is(name, "VSYNC-app")) {
        jank_frames_add_tick(reading->frames, advance(reading));
        return;
    }
    bool is_clock = text_is(name, "cpufreq");
    if (!reading->trace->keeps_history ||
        !(is_clock || (text_starts_with(name, "Cpu ") && text_ends_with(name, " Max Freq Limit"))))
        return;
    int64_t ts = advance(reading);
    int64_t number = id_in(reading, reading->column.cpu);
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

static void read_sample(Reading *reading)
{
    int64_t ts = advance(reading);
    JankThread *thread = thread_of_row(reading);
    Text leaf = leaf_of(cell(reading, reading->column.stack));
    if (thread && leaf.size > 0)
        add_point(reading, &thread->samples, ts, intern_add(&reading->history->names, leaf));
}

static void read_cpu(Reading *reading)
{
    JankCpu *cpu = cpu_at(reading, id_in(reading, reading->column.cpu));
    int32_t cluster = id_in(reading, reading->column.cluster);
    if (!cpu)
        return;
    cpu->has_cluster = cluster >= 0;
    cpu->cluster = MIN(cluster, JANK_MAX_CLUSTERS - 1);
    cpu->capacity = id_in(reading, reading->column.capacity);
    cpu->max_khz = id_in(reading, reading->column.max_khz);
}

static void keep_display_frame(JankTrace *trace, const JankTimelineRow *row)
{
    if (!trace->display_frames)
        trace->display_frames = memory_zeroed(DISPLAY_FRAME_SLOTS, sizeof(JankDisplayFrame));
    JankDisplayFrame *frame = &trace->display_frames[(uint64_t)row->token % DISPLAY_FRAME_SLOTS];
    if (frame->token != row->token)
        *frame = (JankDisplayFrame){.token = row->token};
    *(row->is_actual ? &frame->dur_ns : &frame->budget_ns) = row->range.end - row->range.ts;
}

const JankDisplayFrame *jank_trace_display_frame(const JankTrace *trace, int64_t token)
{
    if (!trace->display_frames)
        return NULL;
    const JankDisplayFrame *frame = &trace->display_frames[(uint64_t)token % DISPLAY_FRAME_SLOTS];
    return frame->token == token && frame->dur_ns > 0 ? frame : NULL;
}

static void read_frame(Reading *reading)
{
    if (!reading->has_timeline) {
        require_columns(reading->table, FRAME);
        reading->has_timeline = true;
        if (!reading->trace->keeps_history)
            tsv_take_kinds(reading->table, TIMELINE_KINDS);
    }
    JankTimelineRow row = {
        .token = bounded(reading, reading->column.frame, INT64_MAX),
        .display_token = bounded(reading, reading->column.display_frame, INT64_MAX),
        .is_actual = text_is(tsv_trimmed(reading->table, reading->column.timeline), "actual"),
        .type_names = cell(reading, reading->column.jank_type),
    };
    row.is_cut = !read_range(reading, &row.range);
    row.range.end = MAX(row.range.end, row.range.ts);
    if (row.is_cut && !row.is_actual)
        return;
    Text layer = cell(reading, reading->column.layer);
    if (layer.size > 0 || (row.display_token >= 0 && row.display_token != row.token))
        row.process = process_of_row(reading);
    else if (reading->trace->keeps_history)
        keep_display_frame(reading->trace, &row);
    if (row.process && row.process->name.size == 0)
        jank_history_process(reading->history, row.process->pid, jank_layer_owner(layer));
    jank_frames_add_row(reading->frames, &row);
}

static void read_rare_row(Reading *reading, Kind kind)
{
    if (kind == FRAME)
        read_frame(reading);
    else if (kind == SAMPLE)
        read_sample(reading);
    else if (kind == THREAD)
        thread_of_row(reading);
    else if (kind == PROCESS)
        process_of_row(reading);
    else if (kind == CPU)
        read_cpu(reading);
    else if (text_is(cell(reading, reading->column.name), "trace_start"))
        reading->trace->start_ts = MAX(bounded(reading, reading->column.text, LATEST_TS), 0);
}

void jank_trace_read(JankTrace *trace, Words files)
{
    TsvReader *table = tsv_open(files);
    Reading reading = {
        .table = table,
        .column = find_columns(table),
        .trace = trace,
        .history = &trace->history,
        .frames = jank_frames_new(trace->handler, trace->context),
    };
    tsv_take_kinds(table, trace->keeps_history ? ALL_KINDS : FRAME_KINDS);
    while (tsv_next(table)) {
        Kind kind = (Kind)tsv_kind(table);
        if (kind == STATE)
            read_state(&reading);
        else if (kind == SLICE)
            read_slice(&reading);
        else if (kind == COUNTER)
            read_counter(&reading);
        else
            read_rare_row(&reading, kind);
    }
    jank_frames_settle(reading.frames, INT64_MAX);
    jank_frames_require_some(reading.frames, tsv_file_name(table));
    jank_frames_free(reading.frames);
    tsv_close(table);
}

void jank_trace_free(JankTrace *trace)
{
    jank_history_free(&trace->history);
    free(trace->display_frames);
}
