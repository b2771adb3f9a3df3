// The first pass over a protobuf trace, in the order of the file.
#ifndef PERFETTO_ORDER_INTAKE_H
#define PERFETTO_ORDER_INTAKE_H

#include "base/input.h"
#include "perfetto/order/delivery.h"

// A plain file stays open until the backlog is applied.
void intake_read(Trace *trace, Input *input);

#endif
