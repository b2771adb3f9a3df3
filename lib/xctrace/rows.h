// Appends the lines of the table to a buffer.
#ifndef XCTRACE_ROWS_H
#define XCTRACE_ROWS_H

#include "xctrace/fields.h"

void rows_write_header(Buffer *out, const OutputFields *fields);

// `cells` has a value for each column of the schema.
void rows_write(Buffer *out, const OutputFields *fields, const ValueStore *store,
                const Value *cells);

#endif
