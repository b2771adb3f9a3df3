#include "jank/reading.h"

#include <inttypes.h>

#define SETTLE_INTERVAL (50 * JANK_MS)

static JankColumns find_columns(const TsvReader *table)
{
    tsv_require(table, "kind", "pipe a trace through pftrace2tsv, without -c");
#define COLUMN(name) .name = tsv_column(table, #name)
    return (JankColumns){
        COLUMN(ts),        COLUMN(dur),      COLUMN(cpu),           COLUMN(pid),
        COLUMN(tid),       COLUMN(process),  COLUMN(thread),        COLUMN(state),
        COLUMN(waker),     COLUMN(irq),      COLUMN(io_wait),       COLUMN(blocked_on),
        COLUMN(name),      COLUMN(peer),     COLUMN(value),         COLUMN(text),
        COLUMN(cluster),   COLUMN(capacity), COLUMN(max_khz),       COLUMN(stack),
        COLUMN(timeline),  COLUMN(frame),    COLUMN(display_frame), COLUMN(layer),
        COLUMN(jank_type),
    };
#undef COLUMN
}

JankReading jank_reading_open(JankTrace *trace, Words files)
{
    TsvReader *table = tsv_open(files);
    trace->start_ts = -1;
    return (JankReading){
        .table = table,
        .column = find_columns(table),
        .trace = trace,
        .history = &trace->history,
        .frames = jank_frames_new(trace->handler, trace->context),
        .settle_ts = INT64_MIN,
    };
}

void jank_reading_close(JankReading *reading)
{
    jank_frames_free(reading->frames);
    tsv_close(reading->table);
}

void jank_reading_require(const JankReading *reading, const char *names)
{
    Buffer name = {0};
    for (Text piece, rest = text_of(names); text_split(&rest, ' ', &piece); name.size = 0) {
        buffer_append(&name, piece);
        tsv_require(reading->table, buffer_string(&name), "run pftrace2tsv without -c");
    }
    buffer_free(&name);
}

_Noreturn static void fail_range(const JankReading *reading, int column, int64_t value)
{
    tsv_fail(reading->table, "the %s %" PRId64 " is out of range; check that the table is whole",
             tsv_column_name(reading->table, column), value);
}

int64_t jank_reading_number(const JankReading *reading, int column, int64_t most)
{
    int64_t value = tsv_int_or(reading->table, column, -1);
    if (value > most)
        fail_range(reading, column, value);
    return MAX(value, -1);
}

void jank_reading_settle(JankReading *reading, int64_t ts)
{
    if (ts < 0 || ts > JANK_LATEST_TS)
        fail_range(reading, reading->column.ts, ts);
    if (reading->trace->start_ts < 0)
        reading->trace->start_ts = ts;
    jank_history_forget(reading->history, jank_frames_settle(reading->frames, ts));
    reading->settle_ts = ts + SETTLE_INTERVAL;
}

JankProcess *jank_reading_process(JankReading *reading)
{
    int32_t pid = jank_reading_id(reading, reading->column.pid);
    Text name = jank_reading_cell(reading, reading->column.process);
    return pid < 0 ? NULL : jank_history_process(reading->history, pid, name);
}

JankThread *jank_reading_name_thread(JankReading *reading, JankThread *thread, int32_t tid)
{
    if (!thread)
        thread = jank_history_new_thread(reading->history, tid);
    JankProcess *process = jank_reading_process(reading);
    jank_history_name_thread(reading->history, thread, process,
                             jank_reading_cell(reading, reading->column.thread));
    thread->is_named = process != NULL;
    return thread;
}
