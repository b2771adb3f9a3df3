// The unit in which the page gives a measure.
#ifndef REPORT_MEASURE_UNIT_H
#define REPORT_MEASURE_UNIT_H

#include "report/page.h"

// For a row of any table that has its scenario, table, name and measure.
ReadableUnit measure_unit(Page *page, const Sheet *sheet, size_t row);

#endif
