// The samples of a CPU profile.
#ifndef PERFETTO_MODEL_PROFILE_H
#define PERFETTO_MODEL_PROFILE_H

#include "perfetto/order/payloads.h"

void profile_read_sample(Trace *trace, const Arrival *arrival);
void profile_apply_sample(Trace *trace, const Delivery *delivery);

#endif
