// The statistics of each GPU counter.
#ifndef GPU_GPUAGG_H
#define GPU_GPUAGG_H

#include "trace/source.h"

#define GPUAGG_COLUMNS "counter samples mean max min p50 p90 p99 unit id gpu"

// `info` names the counters, and may be NULL. `every_ns` is 0 for one interval.
void gpuagg_run(Source *source, Source *info, int64_t every_ns);

#endif
