// Rows of compare.tsv on the page.
#ifndef REPORT_MEASURES_H
#define REPORT_MEASURES_H

#include "report/page.h"

Choice measures_of(const Page *page, const Scenario *scenario);

// What the row measures, in two lines.
void measures_add_name(Page *page, size_t row, bool names_scenario);

void measures_add_percent(Page *page, double percent);
void measures_add_table(Page *page, const Choice *rows, bool names_scenario);

#endif
