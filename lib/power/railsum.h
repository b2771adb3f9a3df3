// Energy and power from the rails, the battery or the energy estimation breakdown.
#ifndef POWER_RAILSUM_H
#define POWER_RAILSUM_H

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

void railsum_run(Source *source, RailsumOptions options);

#endif
