// The slices and counters that apps and Chrome write through Perfetto's own library.
#ifndef PERFETTO_MODEL_TRACK_EVENT_H
#define PERFETTO_MODEL_TRACK_EVENT_H

#include "perfetto/order/payloads.h"

void track_event_read(Trace *trace, const Arrival *arrival);
void track_event_apply(Trace *trace, const Delivery *delivery);

#endif
