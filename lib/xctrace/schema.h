// The columns of an export's table, as its <schema> declares them or its rows show them.
#ifndef XCTRACE_SCHEMA_H
#define XCTRACE_SCHEMA_H

#include "xctrace/value.h"

enum { SCHEMA_MAX_COLUMNS = 1000 };

typedef struct {
    uint32_t name, type; // in `texts`, and empty if unknown
    bool is_stack, is_called_stack;
} SchemaColumn;

// A schema starts as {0}.
typedef struct {
    Intern texts;
    ARRAY(SchemaColumn) columns;
} Schema;

Schema schema_read(const Record *record, const Element *element);
void schema_free(Schema *schema);

// Adds a column, which `element` calls for.
void schema_add(Schema *schema, const Record *record, const Element *element, Text mnemonic,
                Text type);

// Appends the column name for a mnemonic: "Resident-%" is "resident_pct".
void schema_append_name(Buffer *out, Text mnemonic);

static inline Text schema_name(const Schema *schema, size_t column)
{
    return intern_text(&schema->texts, schema->columns.items[column].name);
}

static inline Text schema_type(const Schema *schema, size_t column)
{
    return intern_text(&schema->texts, schema->columns.items[column].type);
}

bool schema_equal(const Schema *a, const Schema *b);

// The rest take the row that `values` has just read.

// Whether it has a cell of the right type for each column.
bool schema_fits(const Schema *schema, const Values *values, const Element *row);

// Fails unless it has a cell for each column, and a stack in each column of stacks.
void schema_check_row(const Schema *schema, const Values *values, const Element *row);

// Takes from a row of the right width the types that are unknown, and new types of stack.
void schema_infer_types(Schema *schema, const Values *values, const Element *row);

#endif
