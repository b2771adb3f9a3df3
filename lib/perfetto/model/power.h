// The battery, Android's estimate of each consumer's energy, and the time in each power state.
#ifndef PERFETTO_MODEL_POWER_H
#define PERFETTO_MODEL_POWER_H

#include "perfetto/order/payloads.h"

// It starts as {0}.
typedef struct {
    Map consumers; // names, by session and id
    Map states;    // series, by session, entity and state
} Power;

void power_apply_battery(Trace *trace, const Delivery *delivery);
void power_read_energy(Trace *trace, const Arrival *arrival);
void power_apply_energy(Trace *trace, const Delivery *delivery);
void power_read_residency(Trace *trace, const Arrival *arrival);
void power_apply_residency(Trace *trace, const Delivery *delivery);
void power_free(Power *power);

#endif
