// The table that railsum writes.
#ifndef POWER_USAGE_H
#define POWER_USAGE_H

#include "base/memory.h"
#include "trace/source.h"

#define RAILSUM_COLUMNS "name label subsystem samples seconds energy_mj avg_mw peak_mw share_pct"
#define RAILSUM_GROUPS "rail|subsystem|total|battery|consumer|package"

typedef enum {
    RAILSUM_RAIL,
    RAILSUM_SUBSYSTEM,
    RAILSUM_TOTAL,
    RAILSUM_BATTERY,
    RAILSUM_CONSUMER,
    RAILSUM_PACKAGE,
} RailsumGroup;

typedef struct {
    RailsumGroup group;
    const char *slice; // NULL for the whole trace
    int64_t every_ns;  // 0 for one interval
} RailsumOptions;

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
