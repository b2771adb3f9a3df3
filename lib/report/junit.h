// JUnit's XML, which CI servers show: a test case for each headline, budget and fault.
#ifndef REPORT_JUNIT_H
#define REPORT_JUNIT_H

#include "nightly/outcome.h"

void junit_append(Buffer *out, NightlyJob *job, const Outcome *outcome);

#endif
