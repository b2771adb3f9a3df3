// Unwraps gzip, zstd and zip, and hands the trace inside to its reader.
#ifndef PERFETTO_CONTAINER_H
#define PERFETTO_CONTAINER_H

#include "base/input.h"
#include "perfetto/order/delivery.h"

void container_read(Trace *trace, Input *input);

#endif
