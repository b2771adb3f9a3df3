// Rows of explain.tsv on the page: the slices, causes and culprits behind a change.
#ifndef REPORT_EXPLANATIONS_H
#define REPORT_EXPLANATIONS_H

#include "report/page.h"

// The rows that explain a row of compare.tsv, largest first.
Choice explanations_of(const Page *page, size_t compare_row);

// Such as "PostHolder.bind binder system_server +1.6 ms, 97 % of the change", with its link.
void explanations_add(Page *page, size_t row);

// The slice, cause and culprit of a row of any table that has them.
void explanations_add_names(Page *page, const Sheet *sheet, size_t row);

#endif
