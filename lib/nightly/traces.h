// The files of each run: a build's folder has them at its top, and Macrobenchmark's at any depth.
#ifndef NIGHTLY_TRACES_H
#define NIGHTLY_TRACES_H

#include "nightly/job.h"

// Adds a build for each folder in the folder of traces, with its runs.
void traces_scan(NightlyJob *job);

// Adds the runs of one build from files and folders. A file counts whatever its name.
void traces_add_operands(NightlyJob *job, const char *build, Words operands);

// When its last trace was written, in seconds; INFINITY if it has none yet.
double traces_time_of_build(const NightlyJob *job, const char *build);

// The size and time of a file, as text that changes when the file does.
const char *traces_stamp(NightlyJob *job, const char *path);

#endif
