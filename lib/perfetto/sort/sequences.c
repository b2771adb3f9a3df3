#include "perfetto/sort/sequences.h"

static void clear_state(Sequences *sequences, Sequence *sequence)
{
    interned_end(sequences->interned, sequence->origin.period);
    sequence->origin.period = interned_begin(sequences->interned);
    sequence->origin.defaults = sequence->default_clock = 0;
    sequence->is_valid = true;
}

static Sequence *sequence_of(Sequences *sequences, uint32_t id)
{
    uint32_t number = map_number(&sequences->numbers, id);
    if (number >= SEQUENCES_MAX_COUNT)
        fail("%s: the trace has more than the limit of %d writers, so it is corrupt",
             sequences->storage->name, SEQUENCES_MAX_COUNT);
    if (number == sequences->all.count)
        ARRAY_PUSH(&sequences->all,
                   (Sequence){.origin.session = sequences->session,
                              .origin.period = interned_begin(sequences->interned)});
    return &sequences->all.items[number];
}

Sequence *sequences_admit(Sequences *sequences, Messages *messages, const Packet *packet,
                          Kinds kinds)
{
    Sequence *sequence = sequence_of(sequences, packet->sequence);
    sequence->kinds |= kinds;
    // The service marks every sequence's first packet as if one was dropped before it.
    sequence->losses += packet->follows_drop && sequence->has_packets;
    sequence->has_packets = true;
    if (packet->clears_state)
        clear_state(sequences, sequence);
    else if (packet->follows_drop)
        sequence->is_valid = sequence->has_legacy_time = false;
    if (packet->defaults.data) {
        sequence->origin.defaults =
            intern_add(&sequences->interned->defaults, packet->defaults) + 1;
        const Pb__PacketDefaults *defaults =
            interned_defaults(sequences->interned, messages, sequence->origin.defaults);
        sequence->default_clock = defaults ? defaults->timestamp_clock_id : 0;
    }
    if (packet->has_interned_data && sequence->is_valid)
        interned_add(sequences->interned, sequence->origin.period, packet->bytes);
    if (packet->needs_state && !sequence->is_valid) {
        loss_tally(&sequences->storage->losses, TALLY_UNREADABLE, kinds, 1);
        return NULL;
    }
    sequence->origin.type = packet->type;
    sequence->origin.kinds = kinds;
    return sequence;
}

void sequences_end_session(Sequences *sequences)
{
    while (sequences->all.count > 0) {
        const Sequence *sequence = &sequences->all.items[--sequences->all.count];
        interned_end(sequences->interned, sequence->origin.period);
        loss_tally(&sequences->storage->losses, TALLY_GAPS,
                   sequence->kinds ? sequence->kinds : ALL_KINDS, sequence->losses);
    }
    map_free(&sequences->numbers);
    sequences->session++;
}
