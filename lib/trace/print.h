// Prints rows as the table of pftrace2tsv(1).
#ifndef TRACE_PRINT_H
#define TRACE_PRINT_H

#include "trace/source.h"

void print_table(Source *source, Kinds kinds, const Columns *columns);

#endif
