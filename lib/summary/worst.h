// The table `worst`: jankblame -x for the app's three worst frames.
#ifndef SUMMARY_WORST_H
#define SUMMARY_WORST_H

#include "summary/summary.h"

void worst_write(const SummaryInput *input);

#endif
