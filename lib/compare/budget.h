// Budgets: rows of "name measure min max", and optionally "scenario" and "table", that people type.
#ifndef COMPARE_BUDGET_H
#define COMPARE_BUDGET_H

#include "base/buffer.h"
#include "table/choice.h"

#define BUDGET_COLUMNS "name measure min max value verdict"

typedef struct {
    size_t row;
    Text name, scenario; // globs
    Text table, measure; // in lower case; the table may be empty
    double min, max;     // NAN for no limit
} Budget;

typedef struct {
    Sheet sheet;
    ARRAY(Budget) list;
} Budgets;

// Fails unless there is a budget, and each is sound.
Budgets budgets_read(const char *path);

// Fails, with the real ones, because the budget's measure is none of `measures`.
_Noreturn void budget_fail_measure(const Budgets *budgets, const Budget *budget,
                                   const Intern *measures);

// Adds BUDGET_COLUMNS to the output's row, and returns whether the budget holds.
// A value of NAN is missing, which breaks it.
bool budget_put(const Budget *budget, Text name, double value);

void budgets_free(Budgets *budgets);

#endif
