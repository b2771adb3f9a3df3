// Charges each span of a CPU rail to the runs within it, and writes railblame's table.
#ifndef POWER_SHARES_H
#define POWER_SHARES_H

#include "base/stats.h"
#include "power/cpu_rails.h"
#include "power/event_queue.h"
#include "power/owners.h"

#define RAILBLAME_COLUMNS "process pid cpu_ms energy_mj avg_mw share_pct"

typedef struct {
    bool has_span;
    int64_t settled_ns, measured_ns;
    double uws_per_weight, unattributed_uws_per_ns;
} RailRate;

typedef struct {
    EnergyOwner owner;
    uint32_t number;
    int64_t cpu_ns;
    double uws;
} EnergyShare;

// It starts as {.owners, .every_ns, .slice}.
typedef struct {
    const Owners *owners;
    int64_t every_ns;
    const char *slice; // if it is not NULL, only the time within sections counts
    bool is_in_section;
    uint64_t sections; // that began in the current interval
    RailRate rates[MAX_CPU_RAILS];
    uint64_t measured_rails;   // a bit for each that has a span
    ARRAY(EnergyShare) shares; // of the current interval
    ARRAY(uint32_t) positions; // by owner: its place among the shares, from 1
    double carried_uws;        // what rounding has kept from the rows so far
    bool has_header, has_charged;
    bool has_idle_rows; // without them, time that no row covers is idle rather than unrecorded
} EnergyShares;

// Takes an EVENT_SPAN or EVENT_GAP.
void shares_take_sample(EnergyShares *shares, const PowerEvent *sample);

// Takes an EVENT_OPEN or EVENT_CLOSE.
void shares_take_section(EnergyShares *shares, const PowerEvent *edge);

// Takes an EVENT_RUN, with a bit for each rail that feeds its CPU. No sample or edge is within it.
void shares_take_run(EnergyShares *shares, const PowerEvent *run, uint64_t rails);

// Writes the interval that began at `interval_ns`, and starts the next.
void shares_write(EnergyShares *shares, int64_t interval_ns, int64_t end_ns);

void shares_free(EnergyShares *shares);

#endif
