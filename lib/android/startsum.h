// Each app launch's time to initial and to full display.
#ifndef ANDROID_STARTSUM_H
#define ANDROID_STARTSUM_H

#include "blame/tables.h"
#include "timeline/load.h"

// What to load. A table of slices alone will do.
TimelineRequest startsum_request(void);

// `process` is a PROCESS, or NULL for all.
void startsum_write(Timeline *timeline, const char *process);

#endif
