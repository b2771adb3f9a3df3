// The cumulative energy counters of a trace, which are rails or the breakdown's consumers and
// uids, and the rows of railsum that they add up to.
#ifndef POWER_ENERGY_H
#define POWER_ENERGY_H

#include "base/intern.h"
#include "base/map.h"
#include "power/ledger.h"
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

typedef struct {
    RailsumGroup group;
    EventQueue *queue;
    Ledger *ledger;
    struct {
        int name, label, subsystem, value, id, uid, package;
    } column;
    Intern names, row_names, texts;
    Map numbers;                   // from name and uid
    ARRAY(EnergyCounter) counters; // numbered like the ledger's meters
    ARRAY(ConsumerRise) rises;     // by name
    ARRAY(Usage) blank_rows;       // numbered like the ledger's groups
} Energy;

Energy energy_make(const TsvReader *table, RailsumGroup group, EventQueue *queue, Ledger *ledger);

// Takes a rail or energy row.
void energy_read(Energy *energy, TsvReader *table, int64_t ts);

// Leaves nothing pending, and warns or fails where there was too little to measure.
void energy_finish(Energy *energy);

void energy_add_rows(const Energy *energy, const Window *window, UsageTable *table);
void energy_free(Energy *energy);

#endif
