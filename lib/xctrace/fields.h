// The fields of the table that is written: the export's own columns, and those derived from them.
#ifndef XCTRACE_FIELDS_H
#define XCTRACE_FIELDS_H

#include "xctrace/schema.h"

// What a field takes from its column's value.
typedef enum {
    CONTENT_CELL,
    CONTENT_EXACT,
    CONTENT_UNIT,
    CONTENT_ID,
    CONTENT_PROCESS,
    CONTENT_PROCESS_ID,
    CONTENT_SOURCES,
    CONTENT_LEAF_ADDRESS,
    CONTENT_LEAF_BINARY,
    CONTENT_LEAF_OFFSET,
    CONTENT_SYSTEM,
} FieldContent;

typedef struct {
    uint32_t name; // in `names`
    uint32_t column;
    FieldContent content;
} OutputField;

typedef struct {
    Intern names;
    ARRAY(OutputField) list;
} OutputFields;

// All the fields, or those that `chosen` lists with commas.
OutputFields fields_make(const Schema *schema, const char *chosen);
void fields_free(OutputFields *fields);

#endif
