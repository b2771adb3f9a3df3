#include "power/battery.h"

static const double SECONDS_PER_HOUR = 3600;

// No phone takes 20 A or holds 20 Ah, and no cell has 100 V. Greater figures are in millionths.
static const double MOST_MA = 20000, MOST_MAH = 20000, MOST_MV = 100000;

// A counter moves in steps, so it may be a few times off. A wrong unit is a thousand times off.
static const double WRONG_UNIT_RATIO = 100, DISAGREEING_RATIO = 5, MOST_STEPS = 2.5;

typedef enum { CURRENT, CHARGE, VOLTAGE, PERCENT, OTHER } Quantity;

// "batt.current_ua" is of the battery "battery", and "batt.left.current_ua" of "left".
static Quantity parse_name(Text name, Text *battery)
{
    static const char *const endings[] = {".current_ua", ".charge_uah", ".voltage_uv",
                                          ".capacity_pct"};
    Quantity quantity = CURRENT;
    while (quantity < OTHER && !text_ends_with(name, endings[quantity]))
        quantity++;
    if (quantity < OTHER) {
        *battery = text_head(name, name.size - strlen(endings[quantity]));
        if (!text_skip(battery, "batt."))
            *battery = TEXT("battery");
    }
    return quantity;
}

bool battery_is_usable(Text name)
{
    Text battery;
    return parse_name(name, &battery) <= CHARGE;
}

static Gauge new_gauge(Integrator *integrator)
{
    return (Gauge){.meter = integrator_add_meter(integrator, (uint32_t)integrator->meters.count)};
}

static void add_battery(Batteries *batteries)
{
    Battery battery = {
        .polled_current = NAN, .polled_charge = NAN, .volts = NAN, .first_percent = NAN};
    battery.current = new_gauge(batteries->integrator);
    battery.power = new_gauge(batteries->integrator);
    battery.charge = new_gauge(batteries->integrator);
    ARRAY_PUSH(&batteries->batteries, battery);
}

void battery_read(Batteries *batteries, const Source *source, const Row *row)
{
    Text name;
    Quantity quantity =
        parse_name(text_trim(source_text(source, source_series(source, row->owner)->name)), &name);
    if (quantity == OTHER)
        return;
    double value = row->value.real;
    if (!(fabs(value) <= 0x1p63))
        source_fail(source, "a battery row needs a value that fits in 64 bits; correct the cell");
    // Android gives the least integer for a quantity that the hardware cannot measure.
    if (value <= INT32_MIN || (quantity != CURRENT && value <= 0))
        return;
    uint32_t number = intern_add(&batteries->names, name);
    if (number == batteries->batteries.count)
        add_battery(batteries);
    Battery *battery = &batteries->batteries.items[number];
    if (quantity == CURRENT) {
        battery->polled_current = value;
    } else if (quantity == CHARGE) {
        battery->polled_charge = value;
    } else if (quantity == VOLTAGE) {
        battery->volts = value / (value < MOST_MV ? 1e3 : 1e6);
    } else {
        battery->first_percent = isnan(battery->first_percent) ? value : battery->first_percent;
        battery->last_percent = value;
    }
    if (!battery->is_polled)
        ARRAY_PUSH(&batteries->polled, number);
    battery->is_polled = true;
    batteries->poll_ts = row->ts;
}

// A level is charge. The others are rates, which change in a straight line between samples.
static void sample(Batteries *batteries, Gauge *gauge, double value, bool is_level)
{
    if (isnan(value))
        return;
    if (gauge->has_sample) {
        int64_t ns = batteries->poll_ts - gauge->ts;
        double amount = is_level ? (value - gauge->value) * SECONDS_PER_HOUR
                                 : (value + gauge->value) / 2 * (double)ns / 1e9;
        event_queue_replace(batteries->queue, gauge->place,
                            &(PowerEvent){.type = EVENT_SPAN,
                                          .subject = gauge->meter,
                                          .start_ns = gauge->ts,
                                          .end_ns = batteries->poll_ts,
                                          .amount = amount});
        gauge->rise += MAX(amount, 0);
        gauge->fall += MAX(-amount, 0);
        gauge->measured_ns += ns;
        gauge->changes += value != gauge->value;
    }
    gauge->has_sample = true;
    gauge->ts = batteries->poll_ts;
    gauge->place = event_queue_add(batteries->queue, (PowerEvent){.type = EVENT_PENDING});
    gauge->value = value;
    gauge->greatest = MAX(gauge->greatest, fabs(value));
}

void battery_end_poll(Batteries *batteries)
{
    for (size_t i = 0; i < batteries->polled.count; i++) {
        Battery *battery = &batteries->batteries.items[batteries->polled.items[i]];
        sample(batteries, &battery->current, battery->polled_current, false);
        sample(batteries, &battery->power, battery->polled_current * battery->volts, false);
        sample(batteries, &battery->charge, battery->polled_charge, true);
        battery->polled_current = battery->polled_charge = NAN;
        battery->is_polled = false;
    }
    batteries->polled.count = 0;
}

static double net_of(const Gauge *gauge)
{
    return gauge->rise - gauge->fall;
}

// Above 0 if the battery filled, below if it drained, and 0 if nothing shows.
static double trend_of(const Battery *battery)
{
    if (net_of(&battery->charge) != 0 || isnan(battery->first_percent))
        return net_of(&battery->charge);
    return battery->last_percent - battery->first_percent;
}

static double check_sign(const Battery *battery)
{
    double trend = trend_of(battery);
    if (trend == 0)
        warning("the battery's charge did not move or was not recorded, so the sign and unit of "
                "its current are unchecked; unplug the phone, and record BATTERY_COUNTER_CHARGE "
                "for longer");
    if (trend * net_of(&battery->current) >= 0)
        return -1;
    warning("this phone's current has the opposite sign to Android's, as its charge shows; the "
            "figures are corrected");
    return 1;
}

// Sets the factors that make the current and the charge millionths.
static void check_units(const Battery *battery, double *current_scale, double *charge_scale)
{
    double by_charge = fabs(integrator_rate(net_of(&battery->charge), battery->charge.measured_ns));
    double by_current =
        fabs(integrator_rate(net_of(&battery->current), battery->current.measured_ns));
    bool could_be_ma = battery->current.greatest < MOST_MA;
    if (battery->charge.has_sample && battery->charge.greatest < MOST_MAH) {
        warning("this phone reports its charge in mAh where µAh are due; the figures are "
                "corrected");
        *charge_scale = 1000;
        by_charge *= 1000;
    }
    // Any current can cross one step of the counter. That tells only against a unit in which the
    // current would have crossed more.
    bool is_chance = battery->charge.changes == 1 && by_current * 1000 > by_charge * MOST_STEPS;
    if (could_be_ma && by_current > 0 && by_charge > by_current * WRONG_UNIT_RATIO && !is_chance) {
        warning("this phone reports its current in mA where µA are due, as its charge counter "
                "shows; the figures are corrected");
        *current_scale = 1000;
        by_current *= 1000;
    }
    if (by_charge > 0 &&
        (by_charge > by_current * DISAGREEING_RATIO || by_current > by_charge * DISAGREEING_RATIO))
        warning("the current's mean is %.1f mA, but the charge counter's %.1f mA; the counter "
                "moves in steps, so record for longer",
                by_current, by_charge);
}

static void calibrate(const Battery *battery, Integrator *integrator)
{
    double sign = battery->current.measured_ns > 0 ? check_sign(battery) : -1;
    double current_scale = 1;
    double charge_scale = 1;
    check_units(battery, &current_scale, &charge_scale);
    integrator->meters.items[battery->current.meter].scale = sign * current_scale;
    integrator->meters.items[battery->power.meter].scale = sign * current_scale;
    integrator->meters.items[battery->charge.meter].scale = -charge_scale;
    // A counter may waver a little while it falls.
    if (trend_of(battery) > 0 || battery->charge.rise > battery->charge.fall / 10 ||
        sign * net_of(&battery->current) < 0)
        warning("the phone was charging, so its battery figures say nothing of its use; unplug "
                "it and use adb over Wi-Fi, or read the rails");
    if (battery->power.measured_ns == 0)
        warning("power and energy need both current and voltage; record "
                "BATTERY_COUNTER_CURRENT and BATTERY_COUNTER_VOLTAGE");
}

static void finish_gauge(const Gauge *gauge, PowerQueue *queue)
{
    PowerEvent last = {.type = EVENT_GAP, .subject = gauge->meter, .start_ns = gauge->ts};
    if (gauge->has_sample)
        event_queue_replace(queue, gauge->place, &last);
}

// A phone that is on draws something, so such a gauge does not work.
static void drop_current_of_zero(Battery *battery)
{
    if (battery->current.measured_ns == 0 || battery->current.greatest > 0)
        return;
    warning("the battery's current reads 0 throughout, so it is left out");
    battery->current.measured_ns = battery->power.measured_ns = 0;
}

void battery_finish(Batteries *batteries)
{
    battery_end_poll(batteries);
    bool is_measured = false;
    for (size_t i = 0; i < batteries->batteries.count; i++) {
        Battery *battery = &batteries->batteries.items[i];
        drop_current_of_zero(battery);
        finish_gauge(&battery->current, batteries->queue);
        finish_gauge(&battery->power, batteries->queue);
        finish_gauge(&battery->charge, batteries->queue);
        if (battery->current.measured_ns > 0 || net_of(&battery->charge) != 0) {
            calibrate(battery, batteries->integrator);
            is_measured = true;
        }
    }
    if (!is_measured)
        fail("the battery has neither two samples of current nor a charge that moves; record "
             "BATTERY_COUNTER_CURRENT and BATTERY_COUNTER_CHARGE, for longer");
}

void battery_add_rows(const Batteries *batteries, const PowerTotals *window, UsageTable *table)
{
    for (uint32_t i = 0; i < batteries->batteries.count; i++) {
        const Battery *battery = &batteries->batteries.items[i];
        MeterTotal current = integrator_tally(window, battery->current.meter);
        MeterTotal power = integrator_tally(window, battery->power.meter);
        // Either of the current and the charge counter stands in for the other.
        MeterTotal charge = net_of(&battery->charge) != 0
                                ? integrator_tally(window, battery->charge.meter)
                                : current;
        if (battery->current.measured_ns == 0) {
            current = charge;
            power = (MeterTotal){0};
        }
        Usage row = {
            .name = intern_text(&batteries->names, i),
            .label = TEXT(""),
            .subsystem = TEXT(""),
            .samples = current.samples,
            .measured_ns = current.measured_ns,
            .energy_uws = power.measured_ns ? power.whole_amount : NAN,
            .avg_mw = integrator_rate(power.amount, power.measured_ns),
            .peak_mw = power.measured_ns ? integrator_peak(window, battery->power.meter) : NAN,
            .avg_ma = integrator_rate(current.amount, current.measured_ns),
            .charge_mah = charge.measured_ns ? charge.amount / SECONDS_PER_HOUR / 1000 : NAN};
        ARRAY_PUSH(&table->rows, row);
    }
}

void battery_free(Batteries *batteries)
{
    intern_free(&batteries->names);
    free(batteries->batteries.items);
    free(batteries->polled.items);
}
