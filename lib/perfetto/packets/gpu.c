#include "perfetto/packets/gpu.h"

enum { DIRECTION_FORWARDS = 2 };

// Counter ids belong to a scope: an interned description, one GPU, or failing that any GPU.
static uint64_t scope_of_gpu(const Origin *origin, int32_t gpu)
{
    return map_pair(origin->session, (uint32_t)gpu);
}

static uint64_t scope_of_any_gpu(const Origin *origin)
{
    return scope_of_gpu(origin, -1);
}

static void append_units(Buffer *out, const uint32_t *units, size_t count, char first_separator)
{
    static const char *const names[] = {
        "",         "bit", "Kb",        "Mb",       "Gb",         "Tb",  "Pb",  "B",      "KB",
        "MB",       "GB",  "TB",        "PB",       "Hz",         "KHz", "MHz", "GHz",    "THz",
        "PHz",      "ns",  "us",        "ms",       "s",          "min", "h",   "Vertex", "Pixel",
        "Triangle", "mW",  "W",         "kW",       "J",          "V",   "A",   "C",      "F",
        "K",        "%",   "Primitive", "Fragment", "Instruction"};
    char separator = first_separator;
    for (size_t i = 0; i < count; i++) {
        if (units[i] == 0)
            continue;
        if (separator)
            buffer_append_char(out, separator);
        buffer_append(out, text_of(units[i] < COUNT_OF(names) ? names[units[i]] : "Unknown"));
        separator = ':';
    }
}

static void describe(GpuParser *parser, Messages *messages, uint64_t scope, Text bytes)
{
    const Pb__GpuDescriptor *description = UNPACK(messages, gpu_descriptor, bytes);
    for (size_t i = 0; description && i < description->n_specs; i++) {
        const Pb__GpuSpec *spec = description->specs[i];
        uint64_t key = map_combine(scope, spec->id);
        if (!spec->has_id || !spec->has_name ||
            map_number(&parser->by_id, key) < parser->specs.count)
            continue;
        Buffer *unit = &parser->scratch;
        unit->size = 0;
        append_units(unit, spec->numerator_units, spec->n_numerator_units, 0);
        append_units(unit, spec->denominator_units, spec->n_denominator_units, '/');
        GpuSpec kept = {.looks_forward = spec->value_direction == DIRECTION_FORWARDS};
        kept.name = names_add(parser->storage->names, message_text(spec->name));
        kept.unit = names_add(parser->storage->names, buffer_text(unit));
        kept.id = names_number(parser->storage->names, spec->id);
        ARRAY_PUSH(&parser->specs, kept);
    }
}

void gpu_tokenize(GpuParser *parser, const Token *token)
{
    const Pb__GpuEvent *event = UNPACK(token->messages, gpu_event, token->packet->payload);
    const Origin *origin = &token->sequence->origin;
    if (event && event->has_description) {
        describe(parser, token->messages, scope_of_gpu(origin, event->gpu_id),
                 message_text(event->description));
        describe(parser, token->messages, scope_of_any_gpu(origin),
                 message_text(event->description));
    }
    if (event && event->n_counters > 0)
        token_queue(token);
}

// Returns the scope of the event's interned description, which may name another GPU.
static uint64_t describe_interned(GpuParser *parser, const SortedPacket *packet,
                                  const Pb__GpuEvent *event, int32_t *gpu)
{
    Text bytes = interned_entry(packet->interned, packet->origin.period, INTERNED_GPU_DESCRIPTOR,
                                event->description_iid);
    const Pb__InternedGpuDescriptor *entry =
        UNPACK(packet->messages, interned_gpu_descriptor, bytes);
    uint64_t scope = intern_hash(bytes);
    if (entry && entry->has_gpu_id)
        *gpu = entry->gpu_id;
    if (entry && map_get(&parser->scopes, scope) == MAP_ABSENT) {
        map_number(&parser->scopes, scope);
        describe(parser, packet->messages, scope, MESSAGE_TEXT(entry, description));
    }
    return scope;
}

static void add_value(GpuParser *parser, const GpuSpec *spec, StoredRow row)
{
    RowId *last = ARRAY_AT(&parser->last_rows, row.owner);
    rows_close(&parser->storage->rows, *last, row.ts);
    if (!spec->looks_forward) {
        StoredRow *before = rows_edit(&parser->storage->rows, *last);
        before->integer = row.integer;
        before->form = row.form;
        before->kind = KIND_GPU;
    }
    *last = rows_add(&parser->storage->rows, row);
    if (!spec->looks_forward)
        rows_edit(&parser->storage->rows, *last)->kind = ROW_HIDDEN;
}

void gpu_parse(GpuParser *parser, const SortedPacket *packet)
{
    const Pb__GpuEvent *event = UNPACK(packet->messages, gpu_event, packet->payload);
    if (!event)
        return;
    const Origin *origin = &packet->origin;
    int32_t gpu = event->gpu_id;
    uint64_t scope = event->has_description_iid ? describe_interned(parser, packet, event, &gpu)
                                                : scope_of_gpu(origin, gpu);
    Name gpu_name = names_number(parser->storage->names, gpu);
    for (size_t i = 0; i < event->n_counters; i++) {
        const Pb__GpuCounter *counter = event->counters[i];
        if (!counter->has_id || (!counter->has_int_value && !counter->has_double_value))
            continue;
        uint32_t place = map_get(&parser->by_id, map_combine(scope, counter->id));
        if (place == MAP_ABSENT)
            place = map_get(&parser->by_id, map_combine(scope_of_any_gpu(origin), counter->id));
        if (place == MAP_ABSENT) {
            loss_tally(&parser->storage->losses, TALLY_NO_DESCRIPTOR, ONLY(GPU), 1);
            continue;
        }
        const GpuSpec *spec = &parser->specs.items[place];
        SeriesId series = series_add(&parser->storage->series, (StoredSeries){.kind = KIND_GPU,
                                                                              .name = spec->name,
                                                                              .unit = spec->unit,
                                                                              .id = spec->id,
                                                                              .gpu = gpu_name});
        add_value(parser, spec,
                  counter->has_int_value
                      ? series_integer(KIND_GPU, series, packet->ts, counter->int_value)
                      : series_real(KIND_GPU, series, packet->ts, counter->double_value));
    }
}

void gpu_free(GpuParser *gpu)
{
    buffer_free(&gpu->scratch);
    free(gpu->specs.items);
    free(gpu->last_rows.items);
    map_free(&gpu->by_id);
    map_free(&gpu->scopes);
}
