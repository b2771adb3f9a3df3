// The order of the builds, and which two are compared.
#ifndef NIGHTLY_BUILDS_H
#define NIGHTLY_BUILDS_H

#include "nightly/job.h"

// Sorts the builds and the runs, and chooses the build under test and the baseline. `stored` has
// the builds of the history, in its order.
void builds_choose(NightlyJob *job, const Strings *stored);

// Whether the names are commit hashes, which tell no order.
bool builds_are_hashes(const NightlyJob *job);

#endif
