// Macrobenchmark's benchmarkData.json, as figures of the table "benchmark". A figure is named by
// its metric, and its measure is "value" or, for a metric with samples, a percentile.
#ifndef NIGHTLY_BENCHMARK_H
#define NIGHTLY_BENCHMARK_H

#include "nightly/job.h"

#define BENCHMARK_SUFFIX "benchmarkData.json"

// Whether a JSON file of another name is one.
bool benchmark_is_in(const char *path);

// Reads the files that the scan found. An iteration joins the run of its trace, if there is one.
// Before job_sort.
void benchmark_read_all(NightlyJob *job);

#endif
