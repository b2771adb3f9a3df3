// Interned data: what a sequence names once, and then refers to by a number until its next clear.
// The time between two clears is a period. Its data is gathered while the trace is read, rests in
// a spool, and is in memory again only from its first use to its last.
#ifndef PERFETTO_SORT_INTERNED_H
#define PERFETTO_SORT_INTERNED_H

#include "base/intern.h"
#include "base/map.h"
#include "base/spool.h"
#include "perfetto/wire/message.h"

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
    uint64_t address; // of its period
    Buffer entries;
    Map offsets[INTERNED_TABLE_COUNT]; // by iid
    Map cache;                         // what a user made of an entry, by iid
} PeriodData;

// A long trace has tens of thousands of these.
typedef struct {
    union {
        uint64_t address; // in the spool
        PeriodData *data; // if it is loaded
    };
    uint64_t uses : 33;
    uint64_t size : 30;
    uint64_t is_loaded : 1;
} InternedPeriod;

// It starts as {0}.
typedef struct {
    ARRAY(InternedPeriod) periods;
    Spool spool;
    Intern defaults; // the distinct TracePacketDefaults
} Interned;

// While reading: a period begins, takes the data of packets, counts its uses, and ends.
PeriodId interned_begin(Interned *interned);
void interned_add(Interned *interned, PeriodId period, Text packet);
void interned_add_entry(Interned *interned, PeriodId period, InternedTable table, Text entry);
void interned_end(Interned *interned, PeriodId period);

static inline void interned_hold(Interned *interned, PeriodId period)
{
    interned->periods.items[period - 1].uses++;
}

// While applying. The data of a text that is not there is NULL.
Text interned_entry(Interned *interned, PeriodId period, InternedTable table, uint64_t iid);
Text interned_string(Interned *interned, PeriodId period, InternedTable table, uint64_t iid);
Map *interned_cache(Interned *interned, PeriodId period);
void interned_release(Interned *interned, PeriodId period);

// Those with that number, counted from 1, or NULL for 0.
const Pb__PacketDefaults *interned_defaults(const Interned *interned, Messages *messages,
                                            uint32_t number);

void interned_free(Interned *interned);

#endif
