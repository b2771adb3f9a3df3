// Adds up the spans of meters over windows of time: the whole trace, or the sections of one name.
//
// Amounts are in µWs and rates in mW, or for a current in µAs and mA. A rate is taken as steady
// from one sample to the next.
#ifndef POWER_INTEGRATOR_H
#define POWER_INTEGRATOR_H

#include "base/stats.h"
#include "power/event_queue.h"

// One meter in one window.
typedef struct {
    uint64_t samples;
    int64_t measured_ns;
    double whole_amount; // in whole units, so that the parts of a span add up to it exactly
    double amount;
} MeterTotal;

typedef struct {
    bool is_known;
    double rate;
} Peak;

typedef struct {
    ARRAY(MeterTotal) tallies; // by meter
    ARRAY(Peak) peaks;         // by group
    uint64_t sections;
    bool is_used;
} PowerTotals;

typedef struct {
    uint32_t group;
    double scale; // applied to each span's amount
    bool has_span;
    int64_t start_ns, end_ns, settled_ns;
    double amount, rate, settled_whole_amount;
} IntegratedMeter;

// Meters whose rates are added to find their peak.
typedef struct {
    Sum rate;
    size_t spans;
    int64_t settled_ns;
} MeterGroup;

// It starts as {0}.
typedef struct {
    ARRAY(IntegratedMeter) meters;
    ARRAY(MeterGroup) groups;
    ARRAY(PowerTotals) windows;
    ARRAY(uint32_t) open, used; // windows
    ARRAY(PowerEvent) backdated;
    size_t next_backdated;
    int64_t now_ns;
    uint64_t spans;
    double span_ns; // their sum
} Integrator;

// Meters are numbered in the order that they are added.
uint32_t integrator_add_meter(Integrator *integrator, uint32_t group);

// Takes the queue's next event. After an EVENT_EDGE, the windows are up to date.
void integrator_take(Integrator *integrator, const PowerEvent *event);

// Adds a meter's first span out of turn, before the integrator has passed its start.
void integrator_backdate(Integrator *integrator, PowerEvent span);

// Empties the windows, for the next interval.
void integrator_clear(Integrator *integrator);

void integrator_free(Integrator *integrator);

static inline MeterTotal integrator_tally(const PowerTotals *window, size_t meter)
{
    return meter < window->tallies.count ? window->tallies.items[meter] : (MeterTotal){0};
}

static inline double integrator_peak(const PowerTotals *window, size_t group)
{
    bool is_known = group < window->peaks.count && window->peaks.items[group].is_known;
    return is_known ? window->peaks.items[group].rate : NAN;
}

// NAN over no time.
static inline double integrator_rate(double amount, int64_t ns)
{
    return ns > 0 ? amount * 1e6 / (double)ns : NAN;
}

#endif
