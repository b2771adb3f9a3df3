// How long each CPU and device spent at each frequency and in each idle state.
#ifndef POWER_FREQSUM_H
#define POWER_FREQSUM_H

#include "trace/source.h"

#define FREQSUM_COLUMNS "name cpu state time_ms share_pct"

typedef struct {
    bool all_clocks;
    int64_t every_ns; // 0 for one interval
} FreqsumOptions;

void freqsum_run(Source *source, FreqsumOptions options);

#endif
