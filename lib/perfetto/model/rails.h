// The energy that the phone's power monitor measured on each rail.
#ifndef PERFETTO_MODEL_RAILS_H
#define PERFETTO_MODEL_RAILS_H

#include "perfetto/order/payloads.h"

// It starts as {0}.
typedef struct {
    Map recordings; // numbers them, by session and uuid
    Map series;     // by recording and index
} Rails;

void rails_read(Trace *trace, const Arrival *arrival);
void rails_apply(Trace *trace, const Delivery *delivery);
void rails_free(Rails *rails);

#endif
