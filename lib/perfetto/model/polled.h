// What the recorder polls: processes and their memory, the system's counters, and the log.
#ifndef PERFETTO_MODEL_POLLED_H
#define PERFETTO_MODEL_POLLED_H

#include "perfetto/order/payloads.h"

void polled_apply_process_tree(Trace *trace, const Delivery *delivery);
void polled_apply_process_stats(Trace *trace, const Delivery *delivery);
void polled_apply_sys_stats(Trace *trace, const Delivery *delivery);

// The log gives no rows, but counts for the bounds of the trace.
void polled_read_log(Trace *trace, const Arrival *arrival);
void polled_apply_log(Trace *trace, const Delivery *delivery);

#endif
