// tsvcheck: each row of a summary against the budgets for it.
#ifndef COMPARE_CHECK_H
#define COMPARE_CHECK_H

#include "compare/budget.h"

// Returns how many rows of its table are not ok. `scenario` may be NULL, for all.
size_t check_write(const Budgets *budgets, const Sheet *summary, const char *scenario);

#endif
