// How much longer than usual a window took, by phase and by cause.
#ifndef BLAME_EXCESS_H
#define BLAME_EXCESS_H

#include "blame/baseline.h"

// No time in it is negative.
typedef struct {
    int64_t ns[WINDOW_MAX_PHASES][CAUSE_COUNT];
    int64_t cause_ns[CAUSE_COUNT];
    int64_t total_ns;
    Slowdown slowdowns[WINDOW_MAX_PHASES];
} Excess;

Excess excess_measure(const Breakdown *breakdown, const Baseline *baseline);

// The step's own time under a booked cause, less the usual one.
int64_t excess_of_step(const Step *step, const Baseline *baseline, Cause cause);

#endif
