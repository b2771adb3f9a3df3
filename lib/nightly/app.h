// Which process is the app under test.
#ifndef NIGHTLY_APP_H
#define NIGHTLY_APP_H

#include "nightly/job.h"

// Each is NULL if there is none. They are processes of the baseline, so that an app which stalls or
// changes its name is not replaced by another.
typedef struct {
    const char *app;     // the one that was launched, or else the one with the most frames
    const char *busiest; // the one with the most frames, if that is another; it is judged too
} AppGuess;

AppGuess app_guess(NightlyJob *job, const char *scenario);

// Gives the app's figures one name: the new one where the user's glob matches one process on either
// side, and the app's where a run names none.
void app_unify_names(NightlyJob *job);

#endif
