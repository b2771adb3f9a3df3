// Collects the rows of a node that has no schema, since its columns are known only after its last
// row. A detail, such as Leaks, has its cells in attributes, and only some rows have a backtrace.
// Any other table has columns that are named by type and position: uint32_3.
#ifndef XCTRACE_SCHEMALESS_H
#define XCTRACE_SCHEMALESS_H

#include "xctrace/schema.h"

typedef struct {
    uint32_t column;
    Value value;
} SchemalessCell;

// It starts as {0}.
typedef struct {
    Schema schema;
    Map column_of_key;
    ARRAY(SchemalessCell) cells;
    ARRAY(size_t) row_ends;
    size_t rows_given, cells_given;
    bool is_detail;
} SchemalessRows;

// Whether the row, which has just been read, has the shape of those before it.
bool schemaless_fits(const SchemalessRows *rows, const Values *values, const Element *row);

void schemaless_add(SchemalessRows *rows, Values *values, const Element *row);

// Puts the next of the collected rows into the cells of `values`. False after the last.
bool schemaless_next(SchemalessRows *rows, Values *values);

void schemaless_free(SchemalessRows *rows);

#endif
