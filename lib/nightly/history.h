// history.tsv: the main figures of every run there has been. It is the users' stored data.
#ifndef NIGHTLY_HISTORY_H
#define NIGHTLY_HISTORY_H

#include "nightly/job.h"

// After traces_scan: adds the stored runs, chooses the builds, and gives each run its figures.
// They come from its summaries if it has them, and else from the history.
void history_load(NightlyJob *job);

void history_write(const NightlyJob *job);

#endif
