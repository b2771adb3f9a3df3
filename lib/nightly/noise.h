// Each headline can fail an unchanged build by chance, so those that add only noise are left out.
#ifndef NIGHTLY_NOISE_H
#define NIGHTLY_NOISE_H

#include "nightly/app.h"
#include "nightly/finding.h"

// Whether it is no headline unless the user names it.
bool noise_rules_out(NightlyJob *job, const ScenarioTable *both, const Finding *finding,
                     AppGuess apps);

// Whether it is a small change in the Java heap, which depends on when the collector ran.
bool noise_covers_change(const Finding *finding);

#endif
