// The rows that come first, and have no place in time: meta, loss, cpu, process and thread.
#ifndef PERFETTO_TABLE_HEAD_H
#define PERFETTO_TABLE_HEAD_H

#include "perfetto/order/delivery.h"
#include "perfetto/table/layout.h"

void head_print(Trace *trace, const Layout *layout, int64_t from_ts, int64_t to_ts);

#endif
