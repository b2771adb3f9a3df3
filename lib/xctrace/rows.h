// Writes the table on stdout.
#ifndef XCTRACE_ROWS_H
#define XCTRACE_ROWS_H

#include "xctrace/fields.h"

void rows_write_header(const OutputFields *fields);

// `cells` has a value for each column of the schema.
void rows_write(const OutputFields *fields, const ValueStore *store, const Value *cells);

#endif
