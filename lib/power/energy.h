// The cumulative energy counters of a trace, which are rails or the breakdown's consumers and
// uids, and the rows of railsum that they add up to.
#ifndef POWER_ENERGY_H
#define POWER_ENERGY_H

#include "base/intern.h"
#include "base/map.h"
#include "power/integrator.h"
#include "power/meter.h"
#include "power/usage.h"

typedef struct {
    Meter meter;
    uint32_t name, row;
    bool is_cpu;
} EnergyCounter;

// The latest rise of a consumer's total.
typedef struct {
    bool has_sample;
    int64_t from_ns, ts, uws;
    double rise_uws;
} ConsumerRise;

// It starts with the first three set, and the rest 0.
typedef struct {
    RailsumGroup group;
    PowerQueue *queue;
    Integrator *integrator;
    Intern names, row_names, texts;
    Map numbers;                   // from name and uid
    ARRAY(EnergyCounter) counters; // numbered like the integrator's meters
    ARRAY(ConsumerRise) rises;     // by name
    ARRAY(Usage) blank_rows;       // numbered like the integrator's groups
} Energy;

// Takes a rail or energy row.
void energy_read(Energy *energy, const Source *source, const Row *row);

// Leaves nothing pending, and warns or fails where there was too little to measure.
void energy_finish(Energy *energy);

void energy_add_rows(const Energy *energy, const PowerTotals *window, UsageTable *table);
void energy_free(Energy *energy);

#endif
