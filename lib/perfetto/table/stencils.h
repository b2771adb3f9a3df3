// The cells that all rows of a thread, a process or a series share, formatted once.
#ifndef PERFETTO_TABLE_STENCILS_H
#define PERFETTO_TABLE_STENCILS_H

#include "base/intern.h"
#include "perfetto/order/delivery.h"
#include "perfetto/table/layout.h"

typedef struct {
    Text before; // from the end of `ts` or, for the GPU, of `dur`, to the start of `value`
    Text after;  // from there to the end of the row
} SeriesStencil;

typedef struct {
    Intern texts;
    Text *threads, *processes; // from `pid` to `thread`, or to `process` if the header ends there
    SeriesStencil *series;
    Column last_task_column;
    size_t longest;
} Stencils;

Stencils stencils_make(Trace *trace, const Layout *layout);
void stencils_free(Stencils *stencils);

#endif
