// A short comment for a pull request: the verdict, the measures that moved, and why they did.
#ifndef REPORT_MARKDOWN_H
#define REPORT_MARKDOWN_H

#include "nightly/outcome.h"

void markdown_append(Buffer *out, NightlyJob *job, const Outcome *outcome);

#endif
