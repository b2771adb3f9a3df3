#include "perfetto/sort/interned.h"

#include "base/wire.h"
#include "perfetto/wire/packet.h"

enum { ENTRY_IID = 1, ENTRY_STRING = 2 };

// The fields of InternedData.
static const uint32_t field_numbers[INTERNED_TABLE_COUNT] = {
    [INTERNED_CATEGORY] = 1,       [INTERNED_EVENT_NAME] = 2,      [INTERNED_FUNCTION] = 5,
    [INTERNED_FRAME] = 6,          [INTERNED_CALLSTACK] = 7,       [INTERNED_BUILD_ID] = 16,
    [INTERNED_MAPPING_PATH] = 17,  [INTERNED_SOURCE_PATH] = 18,    [INTERNED_MAPPING] = 19,
    [INTERNED_KERNEL_SYMBOL] = 26, [INTERNED_GPU_DESCRIPTOR] = 47,
};

// The table of a field of InternedData, or INTERNED_TABLE_COUNT.
static InternedTable table_of(const WireField *field)
{
    InternedTable table = 0;
    while (table < INTERNED_TABLE_COUNT && field_numbers[table] != field->number)
        table++;
    return table;
}

static void unload(InternedPeriod *period)
{
    if (!period->is_loaded)
        return;
    PeriodData *data = period->data;
    period->address = data->address;
    period->is_loaded = false;
    buffer_free(&data->entries);
    for (int table = 0; table < INTERNED_TABLE_COUNT; table++)
        map_free(&data->offsets[table]);
    map_free(&data->cache);
    free(data);
}

static PeriodData *add_data(InternedPeriod *period)
{
    PeriodData *data = NEW(PeriodData);
    data->address = period->address;
    period->is_loaded = true;
    return period->data = data;
}

PeriodId interned_begin(Interned *interned)
{
    ARRAY_PUSH(&interned->periods, (InternedPeriod){0});
    return (PeriodId)interned->periods.count;
}

static void keep_entries(InternedPeriod *period, Text data)
{
    if (!period->is_loaded)
        add_data(period);
    Wire wire = wire_of(data);
    const char *start = wire.at;
    for (WireField field; wire_next(&wire, &field); start = wire.at)
        if (table_of(&field) < INTERNED_TABLE_COUNT)
            buffer_append(&period->data->entries, (Text){start, (size_t)(wire.at - start)});
    if (period->data->entries.size > INTERNED_MAX_PERIOD_SIZE)
        fail("one writer of the trace has more than the limit of %d MB of names and stacks; "
             "record with incremental_state_config { clear_period_ms: 5000 }",
             INTERNED_MAX_PERIOD_SIZE >> 20);
}

void interned_add(Interned *interned, PeriodId period, Text packet)
{
    Wire wire = wire_of(packet);
    for (WireField field; wire_next(&wire, &field);)
        if (field.number == PACKET_INTERNED_DATA)
            keep_entries(&interned->periods.items[period - 1], wire_bytes(&field));
}

void interned_add_entry(Interned *interned, PeriodId period, InternedTable table, Text entry)
{
    Buffer data = {0};
    wire_put_bytes(&data, field_numbers[table], entry);
    keep_entries(&interned->periods.items[period - 1], buffer_text(&data));
    buffer_free(&data);
}

void interned_end(Interned *interned, PeriodId period)
{
    InternedPeriod *ended = &interned->periods.items[period - 1];
    if (ended->is_loaded && ended->uses > 0) {
        ended->data->address = spool_append(&interned->spool, buffer_text(&ended->data->entries));
        ended->size = ended->data->entries.size & (2 * INTERNED_MAX_PERIOD_SIZE - 1);
    }
    unload(ended);
    if (ended->uses == 0 && period == interned->periods.count)
        interned->periods.count--;
}

static PeriodData *load(Interned *interned, PeriodId id)
{
    InternedPeriod *period = &interned->periods.items[id - 1];
    if (period->is_loaded)
        return period->data;
    PeriodData *data = add_data(period);
    spool_read(&interned->spool, data->address, buffer_reserve(&data->entries, period->size),
               period->size);
    data->entries.size = period->size;
    Wire wire = wire_of(buffer_text(&data->entries));
    const char *start = wire.at;
    for (WireField field; wire_next(&wire, &field); start = wire.at) {
        Fields entry;
        fields_decode(&entry, wire_bytes(&field));
        Map *offsets = &data->offsets[table_of(&field)];
        if (map_get(offsets, fields_uint(&entry, ENTRY_IID)) == MAP_ABSENT)
            map_put(offsets, fields_uint(&entry, ENTRY_IID),
                    (uint32_t)(start - data->entries.data));
    }
    return data;
}

Text interned_entry(Interned *interned, PeriodId period, InternedTable table, uint64_t iid)
{
    if (!period)
        return (Text){0};
    const PeriodData *data = load(interned, period);
    uint32_t offset = map_get(&data->offsets[table], iid);
    Wire wire = wire_of(text_from(buffer_text(&data->entries), offset));
    WireField field;
    return wire_next(&wire, &field) ? wire_bytes(&field) : (Text){0};
}

Text interned_string(Interned *interned, PeriodId period, InternedTable table, uint64_t iid)
{
    Fields entry;
    fields_decode(&entry, interned_entry(interned, period, table, iid));
    return fields_text(&entry, ENTRY_STRING);
}

Map *interned_cache(Interned *interned, PeriodId period)
{
    return &load(interned, period)->cache;
}

void interned_release(Interned *interned, PeriodId period)
{
    if (period && --interned->periods.items[period - 1].uses == 0)
        unload(&interned->periods.items[period - 1]);
}

const Pb__PacketDefaults *interned_defaults(const Interned *interned, Messages *messages,
                                            uint32_t number)
{
    return number ? UNPACK(messages, packet_defaults, intern_text(&interned->defaults, number - 1))
                  : NULL;
}

void interned_free(Interned *interned)
{
    intern_free(&interned->defaults);
    for (size_t i = 0; i < interned->periods.count; i++)
        unload(&interned->periods.items[i]);
    free(interned->periods.items);
    spool_free(&interned->spool);
}
