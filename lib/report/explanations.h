// Rows of explain.tsv on the page: the slices, causes and culprits behind a change.
#ifndef REPORT_EXPLANATIONS_H
#define REPORT_EXPLANATIONS_H

#include "report/page.h"

// The row in words, and a link to the instance of its slice that it names.
void explanations_add(Page *page, size_t row);

#endif
