// Rows of the job's tables in words, for the page, the Markdown and the XML.
#ifndef REPORT_WORDING_H
#define REPORT_WORDING_H

#include "plot/units.h"
#include "table/sheet.h"

// Appends a cell from a trace in a way that keeps it text.
typedef void (*NameWriter)(Buffer *out, Text cell);

// The unit of the row's measure, as far as its names tell.
ReadableUnit wording_unit(const Sheet *sheet, size_t row);

// Whether a change is given in percent. A share of nothing, or of a figure with a sign such as an
// overrun, would mislead.
bool wording_has_share(const Sheet *compare, size_t row);

// The number in that column, with the unit of the row's measure. NAN gives "none".
void wording_value(Buffer *out, const Sheet *sheet, size_t row, const char *column);

// Of a row of compare.tsv, such as "+1.6 ms (+14.2 %)".
void wording_change(Buffer *out, const Sheet *compare, size_t row);

// Of a row of explain.tsv, such as "+1.6 ms in Header.onDraw, compute: 98 % of the change".
void wording_explanation(Buffer *out, const Sheet *explain, size_t row, NameWriter write_name);

// Of a row of check.tsv, such as "over: 495 ms, max 494.5 ms".
void wording_budget(Buffer *out, const Sheet *check, size_t row);

#endif
