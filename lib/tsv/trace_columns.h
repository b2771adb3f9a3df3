// The columns of pftrace2tsv that a summary cannot do without.
#ifndef TSV_TRACE_COLUMNS_H
#define TSV_TRACE_COLUMNS_H

#include "tsv/reader.h"

// Fails unless the table has all of `names`, a list that ends with NULL. Call it at the first row
// of the kind that needs them: a table without that kind has a better message coming.
void trace_columns_require(const TsvReader *table, const char *const *names);

#define TRACE_COLUMNS_REQUIRE(table, ...)                                                          \
    trace_columns_require(table, (const char *const[]){__VA_ARGS__, NULL})

#endif
