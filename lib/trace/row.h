// The typed rows of a trace: what pftrace2tsv(1) prints, as numbers and names.
//
// Every text is a cell, with the escapes of tabtrace-tsv(5). Texts that repeat are Names. Those of
// slices and stacks are not, since a trace has new ones for as long as it lasts.
#ifndef TRACE_ROW_H
#define TRACE_ROW_H

#include <math.h>

#include "trace/kinds.h"
#include "trace/names.h"
#include "trace/range.h"

// An integer whose cell is empty.
#define ROW_NONE INT64_MIN

// The `dur` of what never ended.
enum { ROW_OPEN = -1 };

// A flag that may be unknown. Each is the letter of its cell.
typedef enum { FLAG_UNKNOWN = 0, FLAG_NO = '0', FLAG_YES = '1' } Flag;

// The thread or process that a row belongs to. Equal tasks have one number.
typedef struct {
    int64_t pid, tid;
    Name process, thread;
} Task;

// A counter, a rail or the like: all that its rows share. Equal series have one number.
typedef struct {
    int64_t cpu, pid, uid, id;
    Name process, name, unit, label, subsystem, package, gpu;
    uint32_t kind;
} Series;

typedef enum { VALUE_INTEGER, VALUE_UNSIGNED, VALUE_REAL } ValueType;

typedef struct {
    ValueType type;
    int64_t integer; // unless it is real; an unsigned one is past INT64_MAX
    double real;     // of any type; NAN if the cell is empty
} RowValue;

typedef struct {
    Text name, text;
} MetaRow;

typedef struct {
    Text name, text;
    int64_t cpu, value;
    Kinds affects;
} LossRow;

// The loss of traces that were joined, and are not pieces of one recording. Pieces lie no further
// apart than counters are polled.
#define LOSS_SEPARATE_RECORDINGS "separate_recordings"
#define SEPARATE_RECORDINGS_REMEDY "sum up each by itself, and compare the tables with tsvcmp"
#define MAX_PIECE_GAP_NS 2e9

typedef struct {
    int64_t cpu, cluster, capacity, max_khz;
} CpuRow;

typedef struct {
    int64_t ppid, uid;
    Name package;
} ProcessRow;

// Of the kinds sched and state.
typedef struct {
    Text state;
    int64_t cpu, prio, waker;
    Flag irq, io_wait;
    Name blocked_on;
    uint32_t track; // its thread's place in the request's `state_tracks`; 0 if those are not used
} StateRow;

typedef struct {
    Text name, track;
    int64_t depth, peer;
} SliceRow;

typedef struct {
    int64_t token, display_token;
    Text layer, jank_type, present_type;
    bool is_actual;
    Flag on_time_finish;
} FrameRow;

// Of the kinds sample and alloc.
typedef struct {
    Text stack, address, sources, weight_unit;
    int64_t cpu, weight;
    Text state, binary, offset; // only Instruments gives these; the last two are the leaf's
    Text system;                // and this: the system's libraries in the stack
} SampleRow;

typedef struct {
    Kind kind;
    uint32_t owner; // the number of its Series if it has a value, and else of its Task
    int64_t ts, dur;
    union {
        MetaRow meta;
        LossRow loss;
        CpuRow cpu;
        ProcessRow process;
        StateRow state;
        SliceRow slice;
        RowValue value;
        FrameRow frame;
        SampleRow sample;
    };
} Row;

// The end of a row that has ended, or else `open_end`.
static inline Range row_range(const Row *row, int64_t open_end)
{
    return (Range){row->ts, row->dur >= 0 ? row->ts + row->dur : MAX(open_end, row->ts)};
}

static inline bool row_is_running(const Row *row)
{
    return row->state.state.size > 2 && row->state.state.data[0] == 'R';
}

static inline bool row_sample_is_running(const Row *row)
{
    Text state = row->sample.state;
    return state.size == 0 || text_equal(state, TEXT("Running")) ||
           text_is_any_case(text_trim(state), "Running");
}

#endif
