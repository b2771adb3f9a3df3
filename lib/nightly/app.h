// Which process is the app under test.
#ifndef NIGHTLY_APP_H
#define NIGHTLY_APP_H

#include "nightly/job.h"

// Its name in a scenario, or NULL if no process has frames or a launch. It is one that the
// baseline has, so that an app which stalls or changes its name is not replaced by another.
const char *app_guess(NightlyJob *job, const char *scenario);

// Where the user's glob matches one process on either side, and their names differ, the baseline's
// figures take the new name.
void app_follow_rename(NightlyJob *job);

#endif
