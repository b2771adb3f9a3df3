// The kinds of row, the columns of each, and the header that a choice of kinds gives.
#ifndef PERFETTO_TABLE_LAYOUT_H
#define PERFETTO_TABLE_LAYOUT_H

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
    KIND_COUNT
} Kind;

// A set of kinds, such as ONLY(SCHED) | ONLY(STATE).
typedef uint32_t Kinds;
#define ONLY(kind) ((Kinds)1 << KIND_##kind)
#define ALL_KINDS (ONLY(COUNT) - 1)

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

typedef struct {
    Kinds kinds;
    uint64_t columns; // a bit for each in the header
    // How many columns of the header come before each. At COLUMN_COUNT, its width.
    uint8_t places[COLUMN_COUNT + 1];
    ARRAY(Column) picked; // the columns to keep, in their order; none for all
} Layout;

// From the lists of -k and -c, or NULL for all. A name that is not known is a usage error.
Layout layout_choose(const char *kinds, const char *columns);

static inline bool layout_has(const Layout *layout, Column column)
{
    return layout->columns >> column & 1;
}

const char *layout_kind_name(Kind kind);
const char *layout_column_name(Column column);

// Appends the names, separated by commas.
void layout_list_kinds(Buffer *out, Kinds kinds);

#endif
