// Hands finished rows to the table writer, with only the columns that -c picks.
#ifndef PERFETTO_TABLE_OUTPUT_H
#define PERFETTO_TABLE_OUTPUT_H

#include "perfetto/table/pen.h"

void output_header(const Layout *layout);

// The rows have all the columns of the layout.
void output_rows(const Layout *layout, Text rows);

#endif
