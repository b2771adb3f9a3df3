// The newest build against the baseline, and against the budgets.
#ifndef NIGHTLY_FINDINGS_H
#define NIGHTLY_FINDINGS_H

#include "nightly/job.h"

// compare.tsv: a row per scenario, table, name and measure.
void findings_write_comparison(NightlyJob *job);

// check.tsv: a row per budget, and figure that it names.
void findings_write_check(NightlyJob *job);

#endif
