// One pass over pftrace2tsv's table: the columns, the clock, and what all kinds of rows share.
#ifndef JANK_READING_H
#define JANK_READING_H

#include "jank/trace.h"
#include "tsv/number.h"

#define JANK_LATEST_TS (INT64_C(1) << 61) // so that no sum of a few times overflows

// These run millions of times, and a fifth of the time went into calling them.
#define JANK_HOT static inline __attribute__((always_inline))

typedef struct {
    int ts, dur, cpu, pid, tid, process, thread, state, waker, irq, io_wait, blocked_on, name, peer;
    int value, text, cluster, capacity, max_khz, stack;
    int timeline, frame, display_frame, layer, jank_type;
} JankColumns;

typedef struct {
    TsvReader *table;
    JankColumns column;
    JankTrace *trace;
    JankHistory *history;
    JankFrames *frames;
    int64_t now_ts, settle_ts;
} JankReading;

// Opens the files, and finds their columns.
JankReading jank_reading_open(JankTrace *trace, Words files);
void jank_reading_close(JankReading *reading);

// Fails unless the table has these columns, whose names are separated by spaces. A row whose
// columns were cut away would otherwise pass for one with no data.
void jank_reading_require(const JankReading *reading, const char *names);

// A number up to `most`, or -1 if the cell is empty or negative.
int64_t jank_reading_number(const JankReading *reading, int column, int64_t most);

// NULL if the row has no pid.
JankProcess *jank_reading_process(JankReading *reading);

// The slow halves of the functions below.
void jank_reading_settle(JankReading *reading, int64_t ts);
JankThread *jank_reading_name_thread(JankReading *reading, JankThread *thread, int32_t tid);

JANK_HOT Text jank_reading_cell(const JankReading *reading, int column)
{
    return tsv_cell(reading->table, column);
}

// jank_reading_number, where `most` has more than eight digits and the cell seldom does.
JANK_HOT int64_t jank_reading_short_number(const JankReading *reading, int column, int64_t most)
{
    Text digits = jank_reading_cell(reading, column);
    if (digits.size == 0)
        return -1;
    uint64_t value = digits.size <= 8 ? parse_padded_digits(digits.data, digits.size) : UINT64_MAX;
    return value != UINT64_MAX ? (int64_t)value : jank_reading_number(reading, column, most);
}

JANK_HOT int32_t jank_reading_id(const JankReading *reading, int column)
{
    return (int32_t)jank_reading_short_number(reading, column, INT32_MAX);
}

// Moves the clock to the row, which may hand over frames, and returns its ts.
JANK_HOT int64_t jank_reading_advance(JankReading *reading)
{
    int64_t ts = tsv_int(reading->table, reading->column.ts);
    if (ts >= reading->settle_ts)
        jank_reading_settle(reading, ts);
    tsv_check_order(reading->table, &reading->now_ts, ts);
    return ts;
}

// Advances too. False for a row that never closed, whose range is then empty.
JANK_HOT bool jank_reading_range(JankReading *reading, JankRange *range)
{
    int64_t ts = jank_reading_advance(reading);
    int64_t dur = jank_reading_short_number(reading, reading->column.dur, JANK_LATEST_TS);
    *range = (JankRange){ts, ts + MAX(dur, 0)};
    return dur >= 0;
}

// NULL if the row has no thread.
JANK_HOT JankThread *jank_reading_thread(JankReading *reading)
{
    int32_t tid = jank_reading_id(reading, reading->column.tid);
    if (tid <= 0)
        return NULL;
    JankThread *thread = jank_history_find_thread(reading->history, tid);
    if (thread && (thread->is_named || (thread->name.size > 0 &&
                                        jank_reading_cell(reading, reading->column.pid).size == 0)))
        return thread;
    return jank_reading_name_thread(reading, thread, tid);
}

#endif
