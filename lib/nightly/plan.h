// What is left to do. The targets are numbered, since make allows no space or colon in a name.
#ifndef NIGHTLY_PLAN_H
#define NIGHTLY_PLAN_H

#include "nightly/job.h"

// Appends a makefile that runs tracesum for each run that is not done.
void plan_append_makefile(Buffer *out, NightlyJob *job);

// Appends a text that changes whenever the job's tables or its page could.
void plan_append_state(Buffer *out, NightlyJob *job);

#endif
