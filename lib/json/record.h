// An event as it waits in a sorter: this, and then its name.
#ifndef JSON_RECORD_H
#define JSON_RECORD_H

#include "storage/slices.h"
#include "storage/sorter.h"

typedef enum {
    JSON_BEGIN, // these two are on a thread's own track, and are paired into a JSON_COMPLETE
    JSON_END,
    JSON_COMPLETE,
    JSON_PROCESS_INSTANT,
    JSON_GLOBAL_INSTANT,
    JSON_ASYNC_BEGIN,
    JSON_ASYNC_END,
    JSON_ASYNC_INSTANT,
    JSON_COUNTER,
    JSON_FTRACE_LINE, // whose name is the whole line
} JsonRecordType;

typedef struct {
    union {
        int64_t dur;       // of a complete slice; ROW_OPEN if it never ended
        uint64_t category; // of a begin or end: its hash, or 0
        uint64_t track;    // of an async event: the key
        double value;      // of a counter
    };
    uint64_t position; // in the file, which breaks ties
    ThreadId thread;
    uint32_t type;
} JsonRecord;

// pairing.c

// Takes all begins and ends, and adds the complete slices that they make. The order in which
// slices nest depends on their durations, which must therefore be known first.
void json_pair(Sorter *begins_and_ends, Sorter *records, Losses *losses);

// rows.c

// Takes all records, and makes their rows.
void json_make_rows(Sorter *records, Storage *storage, bool has_wakings);

#endif
