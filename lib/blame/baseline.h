// What is usual: the medians of the breakdowns of a window's healthy peers.
#ifndef BLAME_BASELINE_H
#define BLAME_BASELINE_H

#include "blame/breakdown.h"

enum { BASELINE_MAX_PEERS = 32, BASELINE_ANY_CAUSE = -1 };

// With no peers, every usual time is 0.
typedef struct {
    const Breakdown *peers[BASELINE_MAX_PEERS];
    size_t count;
} Baseline;

// `cause` is a booked one, or BASELINE_ANY_CAUSE. A step counts over the peers that have it,
// unless hardly any do.
int64_t baseline_step_ns(const Baseline *baseline, uint32_t path, int cause);
int64_t baseline_phase_ns(const Baseline *baseline, int phase, int cause);

// Of all the peers together.
CpuLoad baseline_load(const Baseline *baseline, int phase);

#endif
