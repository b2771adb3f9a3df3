// Turns a Perfetto trace or a text systrace into the table of pftrace2tsv(1).
#ifndef PERFETTO_CONVERT_H
#define PERFETTO_CONVERT_H

#include "base/input.h"
#include "perfetto/table/layout.h"

// In nanoseconds from the start of the trace.
typedef struct {
    int64_t from_ns, to_ns;
} TimeRange;

#define WHOLE_TRACE ((TimeRange){0, INT64_MAX})

// Several inputs are one trace, as if they were joined. The caller closes them afterwards.
void convert_trace(Input *const *inputs, size_t count, const Layout *layout, TimeRange range,
                   int threads);

#endif
