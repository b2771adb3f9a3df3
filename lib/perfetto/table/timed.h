// Formats the rows that have a time. This is the converter's hottest loop.
#ifndef PERFETTO_TABLE_TIMED_H
#define PERFETTO_TABLE_TIMED_H

#include "base/format.h"
#include "perfetto/table/names.h"
#include "perfetto/table/rows.h"
#include "perfetto/table/stencils.h"

typedef struct {
    const Layout *layout;
    const Stencils *stencils;
    const Names *names;
    FormatClock clock;
} Formatter;

// Appends the rows that are not hidden. `texts` holds their own cells, one after the other.
void timed_format(Formatter *formatter, const Row *rows, size_t count, const char *texts,
                  Buffer *out);

#endif
