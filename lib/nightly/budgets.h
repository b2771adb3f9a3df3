// The newest build against the budgets.
#ifndef NIGHTLY_BUDGETS_H
#define NIGHTLY_BUDGETS_H

#include "nightly/job.h"

// check.tsv: a row per budget, and figure that it names.
void budgets_write_check(NightlyJob *job);

#endif
