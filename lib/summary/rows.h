// The input of a summary as a table, for the analyses that read no Source.
#ifndef SUMMARY_ROWS_H
#define SUMMARY_ROWS_H

#include "summary/summary.h"

// The first export, or the trace's rows of these kinds, with C++ names made readable.
TsvReader *rows_as_table(const SummaryInput *input, Kinds kinds);

// Puts an export's table on stdin, and returns the path of that.
const char *rows_on_stdin(const char *export);

#endif
