// The late frames of all runs, summed by what made them late.
#ifndef REPORT_CAUSES_H
#define REPORT_CAUSES_H

#include "report/night_table.h"

// The columns are frames, cause, slice, culprit, visible and overrun_ms, most visible first.
// `jank` is in the order of its files, where a frame comes after the one that held it up.
Sheet causes_sum(NightlyJob *job, const NightTable *jank);

#endif
