// The second pass: applies the whole backlog in the order of time.
#ifndef PERFETTO_ORDER_REPLAY_H
#define PERFETTO_ORDER_REPLAY_H

#include "perfetto/order/delivery.h"

void replay(Trace *trace, int threads);

#endif
