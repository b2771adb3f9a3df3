// Welch's two-sided t-test. Unlike a test of ranks, it can give a small p-value from few runs.
#ifndef COMPARE_WELCH_H
#define COMPARE_WELCH_H

#include "base/stats.h"

// Each side has at least two values. The degrees of freedom are rounded down.
double welch_p(const Samples *a, const Samples *b);

#endif
