// The breakdown behind each headline measure, from a run's tables.
#ifndef NIGHTLY_PARTS_H
#define NIGHTLY_PARTS_H

#include "nightly/job.h"

// Whether a breakdown comes from that table.
bool parts_need(const Summary *summary);

// Whether a figure of that table and measure can have one.
bool parts_can_explain(const Figure *figure);

void parts_read(NightlyJob *job, Run *run);

// Those of the runs that have the figure. The caller frees `parts.items`.
Breakdowns parts_of_figure(NightlyJob *job, const char *scenario, const Figure *figure);

#endif
