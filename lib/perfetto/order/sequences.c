#include "perfetto/order/sequences.h"

#include "perfetto/trace.h"

static void clear_state(Trace *trace, Sequence *sequence)
{
    interned_end(&trace->interned, sequence->origin.period);
    sequence->origin.period = interned_begin(&trace->interned);
    sequence->origin.defaults = sequence->default_clock = 0;
    sequence->is_valid = true;
}

static void set_defaults(Trace *trace, Sequence *sequence, Text defaults)
{
    sequence->origin.defaults = intern_add(&trace->sequences.defaults, defaults) + 1;
    const Pb__PacketDefaults *message = sequences_defaults(trace, &sequence->origin);
    sequence->default_clock = message ? message->timestamp_clock_id : 0;
}

static Sequence *sequence_of(Trace *trace, uint32_t id)
{
    Sequences *sequences = &trace->sequences;
    uint32_t number = map_number(&sequences->numbers, id);
    if (number >= SEQUENCES_MAX_COUNT)
        fail("%s: the trace has more than the limit of %d writers, so it is corrupt", trace->name,
             SEQUENCES_MAX_COUNT);
    if (number == sequences->all.count)
        ARRAY_PUSH(&sequences->all, (Sequence){.origin.session = session_number(&trace->sessions),
                                               .origin.period = interned_begin(&trace->interned)});
    return &sequences->all.items[number];
}

Sequence *sequences_admit(Trace *trace, const Packet *packet, Kinds kinds)
{
    Sequence *sequence = sequence_of(trace, packet->sequence);
    sequence->kinds |= kinds;
    // The service marks every sequence's first packet as if one was dropped before it.
    sequence->losses += packet->follows_drop && sequence->has_packets;
    sequence->has_packets = true;
    if (packet->clears_state)
        clear_state(trace, sequence);
    else if (packet->follows_drop)
        sequence->is_valid = sequence->has_legacy_time = false;
    if (packet->defaults.data)
        set_defaults(trace, sequence, packet->defaults);
    if (packet->has_interned_data && sequence->is_valid)
        interned_add(&trace->interned, sequence->origin.period, packet->bytes);
    if (packet->needs_state && !sequence->is_valid) {
        loss_tally(&trace->losses, TALLY_UNREADABLE, kinds, 1);
        return NULL;
    }
    sequence->origin.type = packet->type;
    return sequence;
}

const Pb__PacketDefaults *sequences_defaults(Trace *trace, const Origin *origin)
{
    if (!origin->defaults)
        return NULL;
    Text bytes = intern_text(&trace->sequences.defaults, origin->defaults - 1);
    return UNPACK(&trace->messages, packet_defaults, bytes);
}

void sequences_end(Trace *trace)
{
    Sequences *sequences = &trace->sequences;
    while (sequences->all.count > 0) {
        const Sequence *sequence = &sequences->all.items[--sequences->all.count];
        interned_end(&trace->interned, sequence->origin.period);
        loss_tally(&trace->losses, TALLY_GAPS, sequence->kinds ? sequence->kinds : ALL_KINDS,
                   sequence->losses);
    }
    map_free(&sequences->numbers);
}

void sequences_free(Sequences *sequences)
{
    map_free(&sequences->numbers);
    free(sequences->all.items);
    intern_free(&sequences->defaults);
}
