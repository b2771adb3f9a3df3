// The short way from XML to a row's values, for most rows of a large export: those whose cells are
// each a ref, a sentinel or a plain text, with the tags of the rows before.
//
// It builds no record and reports no errors. Any other row is left to the scanner.
#ifndef XCTRACE_FLAT_H
#define XCTRACE_FLAT_H

#include "xctrace/schema.h"

typedef struct {
    Text tag; // empty until a row has shown it
    uint32_t name;
    bool is_plain; // a new value of it is its text
    bool is_stack;
    Value slot;       // holds a value that is packed among the ids
    uint64_t slot_id; // its id, or UINT64_MAX
    Text text;        // of the new value in the row that is being read
                      // The last cell, if it was a ref: most are the same as the one above.
    char spelling[RECORD_PADDING];
    size_t spelling_size;
    Value value;
} FlatColumn;

// It starts as {0}.
typedef ARRAY(FlatColumn) FlatColumns;

// Takes note of the tags of a row that `values` has just read, and that has passed the schema.
void flat_learn(FlatColumns *columns, const Schema *schema, Values *values, const Element *row);

// Reads the row at `bytes` into the cells of `values`, and returns its end. With NULL, no id is
// set.
const char *flat_read(FlatColumns *columns, Values *values, const char *bytes);

#endif
