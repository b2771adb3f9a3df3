// Finds the header of a table, below any title, and tells how its fields and numbers are written.
#ifndef TSV_HEADER_H
#define TSV_HEADER_H

#include "base/buffer.h"

typedef struct {
    size_t lines_before;
    char separator;
    char decimal_mark; // as far as the first rows show it
} HeaderPlace;

// `start` is the table's first bytes.
HeaderPlace header_find(Text start);

// Appends the name that a header cell stands for: " Avg mW" is "avg_mw".
void header_append_name(Buffer *out, Text cell);

#endif
