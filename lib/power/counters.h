// The cumulative energy counters of a trace, which are rails or the breakdown's consumers and
// uids, and the rows of railsum that they add up to.
#ifndef POWER_COUNTERS_H
#define POWER_COUNTERS_H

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
    Backlog *backlog;
    Ledger *ledger;
    struct {
        int name, label, subsystem, value, id, uid, package;
    } column;
    Intern names, row_names, texts;
    Map numbers;                   // from name and uid
    ARRAY(EnergyCounter) counters; // numbered like the ledger's meters
    ARRAY(ConsumerRise) rises;     // by name
    ARRAY(Usage) blank_rows;       // numbered like the ledger's groups
} Counters;

Counters counters_make(const TsvReader *table, RailsumGroup group, Backlog *backlog,
                       Ledger *ledger);

// Takes a rail or energy row.
void counters_read(Counters *counters, TsvReader *table, int64_t ts);

// Leaves nothing pending, and warns or fails where there was too little to measure.
void counters_finish(Counters *counters);

void counters_add_rows(const Counters *counters, const Window *window, UsageTable *table);
void counters_free(Counters *counters);

#endif
