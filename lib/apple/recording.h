// The tables of one run of Instruments. Those that show themselves to be of two runs are refused.
//
//     AppleRecording recording = recording_open(tables, INSTRUMENTS_HANGS);
//     for (Cursor row = recording_read(&recording, INSTRUMENTS_HANGS); cursor_next(&row);)
//         total_ns += range_ns(cursor_range(&row));
#ifndef APPLE_RECORDING_H
#define APPLE_RECORDING_H

#include "base/map.h"
#include "trace/instruments.h"
#include "trace/row.h"
#include "tsv/number.h"
#include "tsv/selector.h"

// The name is a cell, and lasts as long as the recording.
typedef struct {
    int64_t pid; // ROW_NONE if it is not known
    Text name;
} AppleProcess;

#define APPLE_NO_PROCESS ((AppleProcess){ROW_NONE, TEXT("")})

// The processes that one table has shown.
typedef struct {
    const InstrumentsTable *table;
    Map positions; // by pid
    ARRAY(AppleProcess) list;
} ProcessList;

typedef struct {
    InstrumentsTables tables;
    ProcessList *processes; // of each table
    Names names;
    const char *file; // that of the table which the answer rests on
    // From the table of contents; ROW_NONE without it.
    AppleProcess target;
    int64_t duration_ns;
} AppleRecording;

// Reads one table. Its `table` is NULL, and it has no rows, if the run has none of that kind.
typedef struct {
    AppleRecording *recording;
    TsvReader *table;
    ProcessList *processes;
    struct {
        int ts, dur, pid, process, tid, thread, is_system;
    } at;
    int64_t ts;
    AppleProcess process;
} Cursor;

// Fails, with the template that records it, unless there is a table of the kind `needed`.
AppleRecording recording_open(InstrumentsTables tables, InstrumentsKind needed);
void recording_close(AppleRecording *recording);

bool recording_has(InstrumentsTables tables, InstrumentsKind kind);

// Each table can be read once. Two of one kind are a failure.
Cursor recording_read(AppleRecording *recording, InstrumentsKind kind);
Cursor recording_read_table(AppleRecording *recording, size_t position);

// A copy of the cell that lasts as long as the recording.
Text recording_keep(AppleRecording *recording, Text cell);

// A choice among the processes of the tables that were read.
Selector recording_choose(const AppleRecording *recording, const char *process);

static inline bool apple_is_chosen(Selector *selector, AppleProcess process)
{
    return selector_matches(selector, process.name,
                            process.pid == ROW_NONE ? SELECTOR_NO_ID : process.pid);
}

// Fails if the tables name processes, and none matches. One that has no hang or hitch is no fault.
void recording_end_choice(const AppleRecording *recording, Selector *selector);

_Noreturn void recording_fail_other_run(const char *file, const char *other, const char *sign);

bool cursor_next(Cursor *row);

// A time or a duration, which is not negative. An empty cell is ROW_NONE.
int64_t cursor_ns(const Cursor *row, int column);

// Fails if the row has no duration.
Range cursor_range(const Cursor *row);

// Fails if the table lacks it.
int cursor_require(const Cursor *row, const char *name);

static inline int cursor_column(const Cursor *row, const char *name)
{
    return row->table ? tsv_column(row->table, name) : TSV_ABSENT;
}

static inline Text cursor_keep(const Cursor *row, int column)
{
    return recording_keep(row->recording, tsv_trimmed(row->table, column));
}

static inline int64_t cursor_number(const Cursor *row, int column)
{
    return tsv_int_or(row->table, column, ROW_NONE);
}

// Whether Instruments puts the row down to the system, and not to an app.
bool cursor_is_system(const Cursor *row);

#endif
