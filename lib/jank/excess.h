// How much longer than usual a frame took, by phase and by cause.
#ifndef JANK_EXCESS_H
#define JANK_EXCESS_H

#include "jank/baseline.h"

// No time in it is negative.
typedef struct {
    int64_t ns[JANK_PHASE_COUNT][JANK_CAUSE_COUNT];
    int64_t cause_ns[JANK_CAUSE_COUNT];
    int64_t total_ns;
    JankSlowdown slowdowns[JANK_PHASE_COUNT];
} JankExcess;

JankExcess jank_excess_measure(const JankProfile *profile, JankBaseline baseline);

// The step's own time under a booked cause, less the usual one.
int64_t jank_excess_of_step(const JankStep *step, JankBaseline baseline, JankCause cause);

#endif
