// The table that railsum writes.
#ifndef POWER_USAGE_H
#define POWER_USAGE_H

#include "base/memory.h"
#include "power/railsum.h"

// Texts are cells, and what is unknown is NAN.
typedef struct {
    Text name, label, subsystem, uid;
    uint64_t samples;
    int64_t measured_ns;
    double energy_uws, avg_mw, peak_mw, cpu_mw, avg_ma, charge_mah;
} Usage;

typedef struct {
    RailsumOptions options;
    ARRAY(Usage) rows;
    Text slice;
    uint64_t sections;
    int64_t interval_ns;
    bool has_header;
} UsageTable;

// Writes the rows of one window, largest first, and leaves none.
void usage_write(UsageTable *table);

#endif
