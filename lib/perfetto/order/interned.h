// Interned data: what a sequence names once, and then refers to by a number until its next clear.
// The time between two clears is a period. Its data is gathered while the trace is read, rests in
// a spool, and is in memory again only from its first use to its last.
#ifndef PERFETTO_ORDER_INTERNED_H
#define PERFETTO_ORDER_INTERNED_H

#include "base/map.h"
#include "base/spool.h"

typedef enum {
    INTERNED_CATEGORY,
    INTERNED_EVENT_NAME,
    INTERNED_FUNCTION,
    INTERNED_FRAME,
    INTERNED_CALLSTACK,
    INTERNED_BUILD_ID,
    INTERNED_MAPPING_PATH,
    INTERNED_SOURCE_PATH,
    INTERNED_MAPPING,
    INTERNED_KERNEL_SYMBOL,
    INTERNED_GPU_DESCRIPTOR,
    INTERNED_TABLE_COUNT
} InternedTable;

enum { INTERNED_MAX_PERIOD_SIZE = 512 << 20 };

// Counts from 1.
typedef uint32_t PeriodId;

typedef struct {
    Buffer entries;
    Map offsets[INTERNED_TABLE_COUNT]; // by iid
    Map notes;                         // what a user made of an entry, by iid
} PeriodData;

typedef struct {
    uint64_t address, uses;
    uint32_t size;
    PeriodData *data;
} Period;

// It starts as {0}.
typedef struct {
    ARRAY(Period) periods;
    Spool spool;
} Interned;

// While reading: a period begins, takes the data of packets, counts its uses, and ends.
PeriodId interned_begin(Interned *interned);
void interned_add(Interned *interned, PeriodId period, Text packet);
void interned_end(Interned *interned, PeriodId period);

static inline void interned_hold(Interned *interned, PeriodId period)
{
    interned->periods.items[period - 1].uses++;
}

// While applying. The data of a text that is not there is NULL.
Text interned_entry(Interned *interned, PeriodId period, InternedTable table, uint64_t iid);
Text interned_string(Interned *interned, PeriodId period, InternedTable table, uint64_t iid);
Map *interned_notes(Interned *interned, PeriodId period);
void interned_release(Interned *interned, PeriodId period);

void interned_free(Interned *interned);

#endif
