// The statistics of each GPU counter, from an Instruments table or from Perfetto's `gpu` rows.
#ifndef GPU_GPUAGG_H
#define GPU_GPUAGG_H

#include "tsv/reader.h"

#define GPUAGG_COLUMNS "counter samples mean max min p50 p90 p99 unit id gpu"

typedef struct {
    const char *info_path; // the table that names the counters, or NULL
    int64_t every_ns;      // 0 for one interval
} GpuaggOptions;

// Reads the table, and writes the summary.
void gpuagg_run(TsvReader *table, GpuaggOptions options);

#endif
