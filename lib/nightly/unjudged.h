// What could not be compared, so that it never reads as passed.
#ifndef NIGHTLY_UNJUDGED_H
#define NIGHTLY_UNJUDGED_H

#include "nightly/outcome.h"

// Given the headlines, adds those that vanished, and a note on each thing that was not judged.
void unjudged_find(Outcome *outcome, NightlyJob *job);

#endif
