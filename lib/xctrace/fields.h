// The fields of the table that is written: the export's own columns, and those derived from them.
#ifndef XCTRACE_FIELDS_H
#define XCTRACE_FIELDS_H

#include "xctrace/schema.h"

// What a field takes from its column's value.
typedef enum {
    ASPECT_CELL,
    ASPECT_EXACT,
    ASPECT_UNIT,
    ASPECT_ID,
    ASPECT_PROCESS,
    ASPECT_PROCESS_ID,
    ASPECT_SOURCES,
    ASPECT_LEAF_ADDRESS,
    ASPECT_LEAF_BINARY,
    ASPECT_LEAF_OFFSET,
} Aspect;

typedef struct {
    uint32_t name; // in `names`
    uint32_t column;
    Aspect aspect;
} Field;

typedef struct {
    Intern names;
    ARRAY(Field) list;
} Fields;

// All the fields, or those that `chosen` lists with commas.
Fields fields_make(const Schema *schema, const char *chosen);
void fields_free(Fields *fields);

#endif
