// The newest build against the baseline.
#ifndef NIGHTLY_FINDINGS_H
#define NIGHTLY_FINDINGS_H

#include "nightly/finding.h"

// Takes the measures that are compared, or else only `measure` of the newest build.
void findings_fill(ScenarioTable *both, const NightlyJob *job, const char *measure);
void findings_free_table(ScenarioTable *both);

typedef ARRAY(Finding) Findings;

// One for each scenario, table, name and measure.
Findings findings_compare(NightlyJob *job);

// Adds those first three to the output's row.
void findings_put_name(const Finding *finding);

// compare.tsv
void findings_write_comparison(NightlyJob *job);

#endif
