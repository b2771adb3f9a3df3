// The ways in which a job could pass only because it did not look.
#ifndef NIGHTLY_DOUBTS_H
#define NIGHTLY_DOUBTS_H

#include "nightly/outcome.h"

// Adds the faults and notes to an outcome that has its headlines.
void doubts_add(Outcome *outcome, Night *night);

#endif
