// Holds the rows of a node that has no schema, since its columns are known only after its last row.
// A detail, such as Leaks, has its cells in attributes, and only some rows have a backtrace.
// Any other table has columns that are named by type and position: uint32_3.
#ifndef XCTRACE_HELD_H
#define XCTRACE_HELD_H

#include "xctrace/schema.h"

typedef struct {
    uint32_t column;
    Value value;
} HeldCell;

// It starts as {0}.
typedef struct {
    Schema schema;
    Map column_of_key;
    ARRAY(HeldCell) cells;
    ARRAY(size_t) row_ends;
    bool is_detail;
} HeldRows;

// Whether the row, which has just been read, has the shape of those that are held.
bool held_fits(const HeldRows *held, const Values *values, const Element *row);

void held_add(HeldRows *held, Values *values, const Element *row);

// Writes the whole table. `chosen` is as in fields_make.
void held_write(HeldRows *held, const Store *store, const char *chosen);

void held_free(HeldRows *held);

#endif
