// Rows of compare.tsv on the page.
#ifndef REPORT_MEASURES_H
#define REPORT_MEASURES_H

#include "report/page.h"

Choice measures_of(const Page *page, const Scenario *scenario);

// What the row measures, such as "Total power". It is a cell.
const char *measures_title(const Page *page, size_t row);

// What the row measures, in two lines.
void measures_add_name(Page *page, size_t row, bool names_scenario);

// The row's new value with its unit, and how far that is from the old one.
void measures_add_value(Page *page, size_t row);
void measures_add_delta(Page *page, size_t row);

// Among all scenarios, a row has its scenario and its explanations too.
void measures_add_table(Page *page, const Choice *rows, bool is_among_all);

#endif
