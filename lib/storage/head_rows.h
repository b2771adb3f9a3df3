// The rows that come first, and have no place in time: meta, loss, cpu, process and thread.
#ifndef STORAGE_HEAD_ROWS_H
#define STORAGE_HEAD_ROWS_H

#include "storage/storage.h"

typedef struct {
    Storage *storage;
    uint32_t *const *owners; // by OwnerType
    Range range;             // the part of the trace that is read
    Kind kind;               // these two start as 0
    size_t index;
} HeadRows;

// Fills in the next row of these kinds. False after the last.
bool head_rows_next(HeadRows *head, Kinds kinds, Row *row);

#endif
