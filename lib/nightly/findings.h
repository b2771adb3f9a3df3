// The newest build against the baseline.
#ifndef NIGHTLY_FINDINGS_H
#define NIGHTLY_FINDINGS_H

#include "nightly/job.h"

// One table of one scenario, with the values of every run on either side.
typedef struct {
    const char *scenario, *table; // from job_keep
    TableLayout layout;
    RunSet set;
} ScenarioTable;

// Takes the measures that are compared, or else only `measure` of the newest build.
void findings_fill(ScenarioTable *both, const NightlyJob *job, const char *measure);
void findings_free_table(ScenarioTable *both);

typedef struct {
    const char *scenario;
    Figure figure; // its value is not set
    Change change;
    bool is_headline;
} Finding;

typedef ARRAY(Finding) Findings;

// One for each scenario, table, name and measure.
Findings findings_compare(NightlyJob *job);

// Adds those first three to the output's row.
void findings_put_name(const Finding *finding);

// compare.tsv
void findings_write_comparison(NightlyJob *job);

#endif
