// Sorts records by time, and equal times by arrival, in little memory: sorted runs go to a spool,
// and are merged when they are taken. A sorter starts as {0}.
#ifndef STORAGE_SORTER_H
#define STORAGE_SORTER_H

#include "base/spool.h"
#include "base/tournament.h"

typedef struct {
    int64_t ts;
    uint32_t size, offset;
} SorterEntry;

typedef struct {
    SpoolReader reader;
    SorterEntry next;
} SorterRun;

typedef struct {
    Buffer batch;
    ARRAY(SorterEntry) entries;
    Spool spool;
    ARRAY(SorterRun) runs;
    int64_t spooled_ts;
    Tournament tournament;
    Buffer record;
} Sorter;

// A record is `head` and then `body`. The time is from 0 up to NEVER.
void sorter_add(Sorter *sorter, int64_t ts, Text head, Text body);

// Call it between the last add and the first take.
void sorter_finish(Sorter *sorter);

// NEVER after the last record.
static inline int64_t sorter_next_ts(const Sorter *sorter)
{
    return tournament_earliest_ts(sorter->tournament);
}

// Copies the head of the next record, and returns its body, which is valid until the next take.
Text sorter_take(Sorter *sorter, void *head, size_t head_size);

void sorter_free(Sorter *sorter);

#endif
