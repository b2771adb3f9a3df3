// The kinds of row, and the columns of each.
#ifndef TRACE_KINDS_H
#define TRACE_KINDS_H

#include <stdint.h>

#include "base/buffer.h"

typedef enum {
    KIND_META,
    KIND_LOSS,
    KIND_CPU,
    KIND_PROCESS,
    KIND_THREAD,
    KIND_SCHED,
    KIND_STATE,
    KIND_SLICE,
    KIND_COUNTER,
    KIND_RAIL,
    KIND_BATTERY,
    KIND_ENERGY,
    KIND_GPU,
    KIND_FRAME,
    KIND_SAMPLE,
    KIND_ALLOC,
    KIND_COUNT
} Kind;

// A set of kinds, such as ONLY(SCHED) | ONLY(STATE).
typedef uint32_t Kinds;
#define ONLY(kind) ((Kinds)1 << KIND_##kind)
#define ALL_KINDS (ONLY(COUNT) - 1)
#define TIMED_KINDS (ALL_KINDS & ~(ONLY(SCHED) - 1))
#define VALUE_KINDS (ONLY(COUNTER) | ONLY(RAIL) | ONLY(BATTERY) | ONLY(ENERGY) | ONLY(GPU))

// The order of the header. Scripts count columns, so a new one goes at the end.
typedef enum {
    COLUMN_KIND,
    COLUMN_TS,
    COLUMN_DUR,
    COLUMN_CPU,
    COLUMN_PID,
    COLUMN_TID,
    COLUMN_PROCESS,
    COLUMN_THREAD,
    COLUMN_STATE,
    COLUMN_PRIO,
    COLUMN_WAKER,
    COLUMN_IRQ,
    COLUMN_IO_WAIT,
    COLUMN_BLOCKED_ON,
    COLUMN_NAME,
    COLUMN_DEPTH,
    COLUMN_TRACK,
    COLUMN_PEER,
    COLUMN_LABEL,
    COLUMN_SUBSYSTEM,
    COLUMN_PPID,
    COLUMN_UID,
    COLUMN_PACKAGE,
    COLUMN_VALUE,
    COLUMN_UNIT,
    COLUMN_TEXT,
    COLUMN_ID,
    COLUMN_GPU,
    COLUMN_CLUSTER,
    COLUMN_CAPACITY,
    COLUMN_MAX_KHZ,
    COLUMN_TIMELINE,
    COLUMN_FRAME,
    COLUMN_DISPLAY_FRAME,
    COLUMN_LAYER,
    COLUMN_JANK_TYPE,
    COLUMN_PRESENT_TYPE,
    COLUMN_ON_TIME_FINISH,
    COLUMN_STACK,
    COLUMN_WEIGHT,
    COLUMN_WEIGHT_UNIT,
    COLUMN_STACK_ADDR,
    COLUMN_STACK_SOURCES,
    COLUMN_AFFECTS,
    COLUMN_COUNT
} Column;

#define COLUMN_BIT(column) ((uint64_t)1 << COLUMN_##column)
#define ALL_COLUMNS (((uint64_t)1 << COLUMN_COUNT) - 1)

typedef ARRAY(Column) Columns;

const char *kinds_name(Kind kind);
const char *kinds_column_name(Column column);

// The kind of that name, in any case, or KIND_COUNT.
Kind kinds_find(Text name);

// A bit for each column that rows of these kinds can fill.
uint64_t kinds_columns(Kinds kinds);

// Appends the names, separated by commas.
void kinds_list(Buffer *out, Kinds kinds);

// These take the lists of -k and -c, or NULL for all. A name that is not known is a usage error.
Kinds kinds_choose(const char *list);
Columns kinds_choose_columns(Kinds kinds, const char *list);

#endif
