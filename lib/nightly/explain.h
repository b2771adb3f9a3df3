// tracecmp's table, and explain.tsv: the headline measures, each with what accounts for its change.
#ifndef NIGHTLY_EXPLAIN_H
#define NIGHTLY_EXPLAIN_H

#include "nightly/job.h"

// Only tracecmp's table has a row for a headline without an explanation. After parts_read.
void explain_write(NightlyJob *job);

// The place of a headline in every report: the lowest first.
size_t explain_rank(const char *verdict, const char *table);

#endif
