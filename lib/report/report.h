// index.html: the verdict, what changed, and then each scenario. It needs no network or script.
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "nightly/outcome.h"

// `style_path` names the style sheet to put into the page, or is NULL.
void report_append(Buffer *out, NightlyJob *job, const Outcome *outcome, const char *style_path);

#endif
