#include "perfetto/packets/power.h"

static SeriesId battery_series(PowerParser *power, const Pb__Battery *battery, const char *key,
                               const char *unit)
{
    Buffer *name = &power->scratch;
    name->size = 0;
    buffer_append(name, MESSAGE_TEXT(battery, name));
    buffer_append(name, battery->has_name ? TEXT(".") : TEXT(""));
    StoredSeries series = {.kind = KIND_BATTERY,
                           .name =
                               names_join(power->storage->names, "batt.", buffer_text(name), key)};
    series.unit = names_add(power->storage->names, text_of(unit));
    return series_add(&power->storage->series, series);
}

void power_parse_battery(PowerParser *power, const SortedPacket *packet)
{
    const Pb__Battery *battery = UNPACK(packet->messages, battery, packet->payload);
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
        SeriesId series = battery_series(power, battery, readings[i].key, readings[i].unit);
        rows_add(&power->storage->rows,
                 series_real(KIND_BATTERY, series, packet->ts, readings[i].value));
    }
}

void power_tokenize_energy(PowerParser *power, const Token *token)
{
    const Pb__EnergyBreakdown *energy =
        UNPACK(token->messages, energy_breakdown, token->packet->payload);
    if (energy && !energy->description)
        token_queue(token);
    for (size_t i = 0; energy && energy->description && i < energy->description->n_consumers; i++) {
        const Pb__Consumer *consumer = energy->description->consumers[i];
        uint64_t key = map_pair(token->sequence->origin.session, (uint32_t)consumer->id);
        if (map_get(&power->consumers, key) == MAP_ABSENT)
            map_put(&power->consumers, key,
                    names_add(power->storage->names, MESSAGE_TEXT(consumer, name)));
    }
}

static void add_energy(PowerParser *power, StoredSeries series, int64_t ts, int64_t energy_uws)
{
    rows_add(
        &power->storage->rows,
        series_integer(KIND_ENERGY, series_add(&power->storage->series, series), ts, energy_uws));
}

void power_parse_energy(PowerParser *power, const SortedPacket *packet)
{
    const Pb__EnergyBreakdown *energy = UNPACK(packet->messages, energy_breakdown, packet->payload);
    if (!energy || !energy->has_consumer_id || !energy->has_energy_uws)
        return;
    uint64_t key = map_pair(packet->origin.session, (uint32_t)energy->consumer_id);
    StoredSeries series = {.kind = KIND_ENERGY, .name = map_get(&power->consumers, key)};
    if (series.name == MAP_ABSENT) {
        loss_tally(&power->storage->losses, TALLY_NO_DESCRIPTOR, ONLY(ENERGY), 1);
        return;
    }
    add_energy(power, series, packet->ts, energy->energy_uws);
    for (size_t i = 0; i < energy->n_uids; i++) {
        series.uid = names_number(power->storage->names, energy->uids[i]->uid);
        if (energy->uids[i]->has_uid && energy->uids[i]->has_energy_uws)
            add_energy(power, series, packet->ts, energy->uids[i]->energy_uws);
    }
}

static uint64_t state_key(const Origin *origin, int32_t entity, int32_t state)
{
    return map_combine(origin->session, map_pair((uint32_t)entity, (uint32_t)state));
}

void power_tokenize_residency(PowerParser *power, const Token *token)
{
    const Pb__Residencies *all = UNPACK(token->messages, residencies, token->packet->payload);
    const Origin *origin = &token->sequence->origin;
    for (size_t i = 0; all && i < all->n_states; i++) {
        const Pb__EntityState *state = all->states[i];
        Buffer *name = &power->scratch;
        name->size = 0;
        buffer_append(name, MESSAGE_TEXT(state, entity_name));
        buffer_append(name, TEXT(" is "));
        buffer_append(name, MESSAGE_TEXT(state, state_name));
        StoredSeries series = {.kind = KIND_COUNTER,
                               .unit = names_add(power->storage->names, TEXT("ms"))};
        series.name =
            names_join(power->storage->names, "Entity residency: ", buffer_text(name), "");
        map_put(&power->states, state_key(origin, state->entity_index, state->state_index),
                series_add(&power->storage->series, series));
    }
    if (all && all->n_residencies > 0)
        token_queue(token);
}

void power_parse_residency(PowerParser *power, const SortedPacket *packet)
{
    const Pb__Residencies *all = UNPACK(packet->messages, residencies, packet->payload);
    for (size_t i = 0; all && i < all->n_residencies; i++) {
        const Pb__Residency *time = all->residencies[i];
        SeriesId series = map_get(
            &power->states, state_key(&packet->origin, time->entity_index, time->state_index));
        if (series == MAP_ABSENT) {
            loss_tally(&power->storage->losses, TALLY_NO_DESCRIPTOR, ONLY(COUNTER),
                       all->n_residencies - i);
            return;
        }
        rows_add(&power->storage->rows,
                 series_unsigned(KIND_COUNTER, series, packet->ts, time->total_ms));
    }
}

void power_free(PowerParser *power)
{
    buffer_free(&power->scratch);
    map_free(&power->consumers);
    map_free(&power->states);
}
