// tracecmp's operands as a job of two builds, whose summaries are made on the spot and not kept.
#ifndef NIGHTLY_OPERANDS_H
#define NIGHTLY_OPERANDS_H

#include "nightly/job.h"

// Adds the runs with their figures and parts, or fails. `scenarios` has no glob, one for both
// sides, or one for each; the runs that a glob matches are one scenario, and the others are left
// out.
void operands_load(NightlyJob *job, Words operands, size_t old_count, Words scenarios);

#endif
