#include "tsv/trace_columns.h"

void trace_columns_require(const TsvReader *table, const char *const *names)
{
    for (; *names; names++)
        tsv_require(table, *names, "pipe a Perfetto trace through pftrace2tsv, without -c");
}
