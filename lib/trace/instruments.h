// The tables of Instruments that have an answer. Each is a file of its own: an export, or what
// xct2tsv made of it.
#ifndef TRACE_INSTRUMENTS_H
#define TRACE_INSTRUMENTS_H

#include "tsv/reader.h"

typedef enum {
    INSTRUMENTS_NONE,   // a table from elsewhere
    INSTRUMENTS_ABSENT, // the export of a table that was not recorded
    INSTRUMENTS_OTHER,
    INSTRUMENTS_RUNS, // of the table of contents, as `xctoc -i` lists them
    INSTRUMENTS_PERIODS,
    INSTRUMENTS_HITCHES,
    INSTRUMENTS_LIFETIMES,
    INSTRUMENTS_HANGS,
    INSTRUMENTS_PROFILE,
    INSTRUMENTS_STATES,
    INSTRUMENTS_SIGNPOSTS,
    INSTRUMENTS_INTERVALS,
    INSTRUMENTS_MEMORY,
    INSTRUMENTS_IMPACTS,
    INSTRUMENTS_POWER_LEVEL,
    INSTRUMENTS_COUNT
} InstrumentsKind;

// The schemas of some kinds, separated by spaces.
#define SCHEMAS_OF_HITCHES "hitches hitches-summary"
#define SCHEMAS_OF_INTERVALS "os-signpost-interval OSSignpostIntervals"
#define SCHEMAS_OF_MEMORY "activity-monitor-process-live sysmon-process"

typedef struct {
    InstrumentsKind kind;
    TsvReader *reader; // NULL if it is absent
    const char *file;
    int64_t run; // its position in the trace, from 1; 0 unless the file is XML
} InstrumentsTable;

typedef ARRAY(InstrumentsTable) InstrumentsTables;

// `schema` is that of an export, and NULL for a table, which is known by its columns.
InstrumentsKind instruments_kind(const TsvReader *table, const char *schema);

// Fails with the template that records such a table, and how to export it.
_Noreturn void instruments_fail_unrecorded(const char *file, InstrumentsKind kind,
                                           const char *fault);

// What takes such a table, as "janksum or jankblame".
const char *instruments_filters(InstrumentsKind kind);

// For an analysis of Android alone: fails if the table is from Instruments, with what reads it.
void instruments_refuse(const TsvReader *table);

#endif
