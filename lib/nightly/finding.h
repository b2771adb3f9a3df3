// One measure of the newest build against the baseline, and the table that it comes from.
#ifndef NIGHTLY_FINDING_H
#define NIGHTLY_FINDING_H

#include "nightly/job.h"

// One table of one scenario, with the values of every run on either side.
typedef struct {
    const char *scenario, *table; // from job_keep
    TableLayout layout;
    RunSet set;
} ScenarioTable;

typedef struct {
    const char *scenario;
    Figure figure; // its value is not set
    Change change;
    bool is_headline;
} Finding;

#endif
