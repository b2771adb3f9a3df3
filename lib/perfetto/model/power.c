#include "perfetto/model/power.h"

#include "perfetto/trace.h"

static SeriesId battery_series(Trace *trace, const Pb__Battery *battery, const char *key,
                               const char *unit)
{
    Buffer *name = &trace->scratch;
    name->size = 0;
    buffer_append(name, MESSAGE_TEXT(battery, name));
    buffer_append(name, battery->has_name ? TEXT(".") : TEXT(""));
    Series series = {.kind = KIND_BATTERY,
                     .name = names_join(&trace->names, "batt.", buffer_text(name), key)};
    series.unit = names_add(&trace->names, text_of(unit));
    return series_add(&trace->series, series);
}

void power_apply_battery(Trace *trace, const Delivery *delivery)
{
    const Pb__Battery *battery = UNPACK(&trace->messages, battery, delivery->payload);
    if (!battery)
        return;
    bool derives_charge =
        !battery->has_charge_uah && battery->has_energy_uwh && battery->voltage_uv > 0;
    __int128_t charge_uah = derives_charge
                                ? (__int128_t)battery->energy_uwh * 1000000 / battery->voltage_uv
                                : battery->charge_uah;
    __int128_t power_mw = (__int128_t)battery->current_ua * battery->voltage_uv / 1000000000;
    const struct {
        const char *key, *unit;
        bool is_known;
        double value;
    } readings[] = {
        {"charge_uah", "uAh", battery->has_charge_uah || derives_charge, (double)charge_uah},
        {"capacity_pct", "%", battery->has_capacity_percent, battery->capacity_percent},
        {"current_ua", "uA", battery->has_current_ua, (double)battery->current_ua},
        {"current.avg_ua", "uA", battery->has_current_avg_ua, (double)battery->current_avg_ua},
        {"voltage_uv", "uV", battery->has_voltage_uv, (double)battery->voltage_uv},
        {"power_mw", "mW", battery->has_current_ua && battery->has_voltage_uv,
         (double)MAX(power_mw, -power_mw)},
    };
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        if (!readings[i].is_known)
            continue;
        SeriesId series = battery_series(trace, battery, readings[i].key, readings[i].unit);
        rows_add(&trace->rows, series_real(KIND_BATTERY, series, delivery->ts, readings[i].value));
    }
}

void power_read_energy(Trace *trace, const Arrival *arrival)
{
    const Pb__EnergyBreakdown *energy =
        UNPACK(&trace->messages, energy_breakdown, arrival->packet->payload);
    Origin origin = arrival->sequence->origin;
    if (energy && !energy->description)
        backlog_add(trace, origin, arrival->packet->payload, arrival->moment);
    for (size_t i = 0; energy && energy->description && i < energy->description->n_consumers; i++) {
        const Pb__Consumer *consumer = energy->description->consumers[i];
        uint64_t key = map_pair(origin.session, (uint32_t)consumer->id);
        if (map_get(&trace->power.consumers, key) == MAP_ABSENT)
            map_put(&trace->power.consumers, key,
                    names_add(&trace->names, MESSAGE_TEXT(consumer, name)));
    }
}

static void add_energy(Trace *trace, Series series, int64_t ts, int64_t energy_uws)
{
    rows_add(&trace->rows,
             series_integer(KIND_ENERGY, series_add(&trace->series, series), ts, energy_uws));
}

void power_apply_energy(Trace *trace, const Delivery *delivery)
{
    const Pb__EnergyBreakdown *energy =
        UNPACK(&trace->messages, energy_breakdown, delivery->payload);
    if (!energy || !energy->has_consumer_id || !energy->has_energy_uws)
        return;
    uint64_t key = map_pair(delivery->origin.session, (uint32_t)energy->consumer_id);
    Series series = {.kind = KIND_ENERGY, .name = map_get(&trace->power.consumers, key)};
    if (series.name == MAP_ABSENT) {
        loss_tally(&trace->losses, TALLY_NO_DESCRIPTOR, ONLY(ENERGY), 1);
        return;
    }
    add_energy(trace, series, delivery->ts, energy->energy_uws);
    for (size_t i = 0; i < energy->n_uids; i++) {
        series.uid = names_number(&trace->names, energy->uids[i]->uid);
        if (energy->uids[i]->has_uid && energy->uids[i]->has_energy_uws)
            add_energy(trace, series, delivery->ts, energy->uids[i]->energy_uws);
    }
}

static uint64_t state_key(const Origin *origin, int32_t entity, int32_t state)
{
    return slots_key(origin->session, map_pair((uint32_t)entity, (uint32_t)state));
}

void power_read_residency(Trace *trace, const Arrival *arrival)
{
    const Pb__Residencies *all = UNPACK(&trace->messages, residencies, arrival->packet->payload);
    const Origin *origin = &arrival->sequence->origin;
    for (size_t i = 0; all && i < all->n_states; i++) {
        const Pb__EntityState *state = all->states[i];
        Buffer *name = &trace->scratch;
        name->size = 0;
        buffer_append(name, MESSAGE_TEXT(state, entity_name));
        buffer_append(name, TEXT(" is "));
        buffer_append(name, MESSAGE_TEXT(state, state_name));
        Series series = {.kind = KIND_COUNTER, .unit = names_add(&trace->names, TEXT("ms"))};
        series.name = names_join(&trace->names, "Entity residency: ", buffer_text(name), "");
        map_put(&trace->power.states, state_key(origin, state->entity_index, state->state_index),
                series_add(&trace->series, series));
    }
    if (all && all->n_residencies > 0)
        backlog_add(trace, *origin, arrival->packet->payload, arrival->moment);
}

void power_apply_residency(Trace *trace, const Delivery *delivery)
{
    const Pb__Residencies *all = UNPACK(&trace->messages, residencies, delivery->payload);
    for (size_t i = 0; all && i < all->n_residencies; i++) {
        const Pb__Residency *time = all->residencies[i];
        SeriesId series =
            map_get(&trace->power.states,
                    state_key(&delivery->origin, time->entity_index, time->state_index));
        if (series == MAP_ABSENT) {
            loss_tally(&trace->losses, TALLY_NO_DESCRIPTOR, ONLY(COUNTER), all->n_residencies - i);
            return;
        }
        rows_add(&trace->rows, series_unsigned(KIND_COUNTER, series, delivery->ts, time->total_ms));
    }
}

void power_free(Power *power)
{
    map_free(&power->consumers);
    map_free(&power->states);
}
