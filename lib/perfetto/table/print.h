// Prints the table, once the whole trace is applied and all names are final.
#ifndef PERFETTO_TABLE_PRINT_H
#define PERFETTO_TABLE_PRINT_H

#include "perfetto/convert.h"
#include "perfetto/order/delivery.h"

void print_table(Trace *trace, const Layout *layout, TimeRange range);

#endif
