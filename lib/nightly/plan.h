// What is left to do. Make is told by number, since it cannot hold a name with a space or a colon.
#ifndef NIGHTLY_PLAN_H
#define NIGHTLY_PLAN_H

#include "nightly/night.h"

// Appends a makefile that runs tracesum for each run that is not done.
void plan_append_makefile(Buffer *out, Night *night);

// Appends a text that changes whenever the night's tables or its page could.
void plan_append_state(Buffer *out, Night *night);

#endif
