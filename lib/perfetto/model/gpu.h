// GPU counters. A row's value holds from its time until the counter's next row.
#ifndef PERFETTO_MODEL_GPU_H
#define PERFETTO_MODEL_GPU_H

#include "perfetto/order/payloads.h"
#include "perfetto/table/series.h"

typedef struct {
    Name name, unit, id;
    bool looks_forward; // most values tell of the time since the sample before
} GpuSpec;

// It starts as {0}.
typedef struct {
    ARRAY(GpuSpec) specs;
    Map by_id;              // places in `specs`, by scope and counter
    Map scopes;             // the interned descriptions that are read
    ARRAY(RowId) last_rows; // by series
} Gpu;

void gpu_read(Trace *trace, const Arrival *arrival);
void gpu_apply(Trace *trace, const Delivery *delivery);
void gpu_free(Gpu *gpu);

#endif
