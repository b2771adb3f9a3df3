// A battery's current, voltage and charge as meters of use, once the current's sign and unit are
// checked against the charge counter. Use is positive, and charging negative.
#ifndef POWER_BATTERY_H
#define POWER_BATTERY_H

#include "base/intern.h"
#include "power/integrator.h"
#include "power/usage.h"

// One quantity's samples, in the phone's own sign and unit.
typedef struct {
    uint32_t meter;
    bool has_sample;
    int64_t ts;
    uint64_t place;
    double value, greatest; // the latter without its sign
    double rise, fall;      // the sums of the positive amounts and of the negative ones
    int64_t measured_ns;
    uint64_t changes;
} Gauge;

typedef struct {
    Gauge current, power, charge;
    double polled_current, polled_charge; // NAN unless read at the latest ts
    double volts, first_percent, last_percent;
    bool is_polled;
} Battery;

// It starts with its pointers set, and the rest 0.
typedef struct {
    PowerQueue *queue;
    Integrator *integrator;

    Intern names;
    ARRAY(Battery) batteries;
    ARRAY(uint32_t) polled;
    int64_t poll_ts;
} Batteries;

// Whether a battery row of this name is enough for figures.
bool battery_is_usable(Text name);

void battery_read(Batteries *batteries, const Source *source, const Row *row);

// Ends the poll that the rows so far belong to. Call it before anything later joins the queue.
void battery_end_poll(Batteries *batteries);

// Leaves nothing pending, and gives the integrator's meters their scales: only then may it take
// them.
void battery_finish(Batteries *batteries);

void battery_add_rows(const Batteries *batteries, const PowerTotals *window, UsageTable *table);
void battery_free(Batteries *batteries);

#endif
