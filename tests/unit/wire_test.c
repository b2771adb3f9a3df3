// The code that walks the wire in place, held against protobuf-c's reading of the same bytes.
#include "base/wire.h"
#include "check.h"
#include "perfetto/trace.pb-c.h"
#include "perfetto/wire/bundle.h"
#include "perfetto/wire/packet.h"

#include "base/buffer.h"

enum { ROUNDS = 5000, MOST_EVENTS = 12, COMM_COUNT = 3, UNKNOWN_FIELD = 900 };

// Of any width, so that varints of every length occur.
static uint64_t any_number(int most_bits)
{
    return check_random() >> (63 - (int)(check_random() % (uint64_t)most_bits));
}

static bool sometimes(void)
{
    return check_random() % 4 == 0;
}

static void put_varint(Buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        buffer_append_char(out, (char)(value | 0x80));
    buffer_append_char(out, (char)value);
}

static void put_number(Buffer *out, uint64_t field, uint64_t value)
{
    put_varint(out, field << 3);
    put_varint(out, value);
}

static void maybe_put_numbers(Buffer *out, const char *fields, int most_bits)
{
    for (; *fields; fields++)
        if (!sometimes())
            put_number(out, (uint64_t)*fields, any_number(most_bits));
}

// Frees `inner`.
static void put_bytes(Buffer *out, uint64_t field, Buffer inner)
{
    put_varint(out, field << 3 | WIRE_BYTES);
    put_varint(out, inner.size);
    buffer_append(out, buffer_text(&inner));
    buffer_free(&inner);
}

static Buffer any_name(void)
{
    Buffer name = {0};
    for (uint64_t left = check_random() % 20; left > 0; left--)
        buffer_append_char(&name, (char)check_random());
    return name;
}

static void maybe_put_unknown(Buffer *out)
{
    if (sometimes())
        put_number(out, UNKNOWN_FIELD, any_number(64));
    if (sometimes()) {
        bool is_wide = sometimes();
        put_varint(out, UNKNOWN_FIELD << 3 | (is_wide ? WIRE_FIXED64 : WIRE_FIXED32));
        buffer_append(out, text_head(TEXT("\x80\xff\n\x01wxyz"), is_wide ? 8 : 4));
    }
}

static Buffer any_event(void)
{
    Buffer payload = {0};
    put_bytes(&payload, 1, any_name());
    maybe_put_numbers(&payload, "\2\3\4\6\7", 64);
    maybe_put_unknown(&payload);
    Buffer event = {0};
    put_number(&event, 1, any_number(63));
    maybe_put_unknown(&event);
    put_number(&event, 2, any_number(32));
    put_bytes(&event, 4, payload);
    return event;
}

static void put_columns(Buffer *out, const char *fields, uint64_t count, uint64_t below)
{
    for (; *fields; fields++) {
        Buffer column = {0};
        for (uint64_t i = 0; i < count; i++)
            put_varint(&column, any_number(64) % below);
        put_bytes(out, (uint64_t)*fields, column);
    }
}

static Buffer any_compact(void)
{
    Buffer compact = {0};
    uint64_t switches = check_random() % MOST_EVENTS;
    uint64_t wakings = check_random() % MOST_EVENTS;
    put_columns(&compact, "\1", switches, INT64_MAX / MOST_EVENTS);
    put_columns(&compact, "\2\3\4", switches, UINT64_MAX);
    for (int i = 0; i < COMM_COUNT; i++)
        put_bytes(&compact, 5, any_name());
    put_columns(&compact, "\6", switches, COMM_COUNT);
    put_columns(&compact, "\7", wakings, INT64_MAX / MOST_EVENTS);
    put_columns(&compact, sometimes() ? "\10\11\12" : "\10\11\12\14", wakings, UINT64_MAX);
    put_columns(&compact, "\13", wakings, COMM_COUNT);
    maybe_put_unknown(&compact);
    return compact;
}

static Buffer any_packet(void)
{
    Buffer bundle = {0};
    maybe_put_numbers(&bundle, "\1\3\5", 32);
    for (uint64_t left = check_random() % MOST_EVENTS; left > 0; left--)
        put_bytes(&bundle, 2, any_event());
    maybe_put_unknown(&bundle);
    put_bytes(&bundle, 4, any_compact());
    maybe_put_numbers(&bundle, "\6\7\11\12", 63);
    Buffer packet = {0};
    maybe_put_numbers(&packet, "\10", 64);
    put_bytes(&packet, 1, bundle);
    maybe_put_unknown(&packet);
    maybe_put_numbers(&packet, "\3\12\15\51\52\72\142", 32);
    return packet;
}

static bool is_same_text(Text text, ProtobufCBinaryData bytes)
{
    return text_equal(text, (Text){(const char *)bytes.data, bytes.len});
}

static void check_envelope(const Packet *ours, const Pb__Packet *theirs)
{
    CHECK(ours->type == PAYLOAD_FTRACE);
    CHECK(ours->has_timestamp == theirs->has_timestamp && ours->timestamp == theirs->timestamp);
    CHECK(ours->has_trusted_uid == theirs->has_trusted_uid);
    CHECK(ours->sequence == theirs->sequence_id && ours->machine == theirs->machine_id);
    CHECK(ours->clock == theirs->timestamp_clock_id);
    CHECK(ours->clears_state == (theirs->sequence_flags & 1 || theirs->incremental_state_cleared));
    CHECK(ours->needs_state == ((theirs->sequence_flags & 2) != 0));
    CHECK(ours->follows_drop == (theirs->previous_packet_dropped != 0));
}

static void check_full_events(const FtraceEvents *ours, const Pb__Bundle *theirs)
{
    CHECK(ours->count == theirs->n_events);
    for (size_t i = 0; i < MIN(ours->count, theirs->n_events); i++) {
        const FtraceEvent *event = &ours->items[i];
        const Pb__SchedSwitch *change = theirs->events[i]->sched_switch;
        CHECK((uint64_t)event->ts == theirs->events[i]->timestamp);
        CHECK((uint32_t)event->tid == theirs->events[i]->pid && event->type == 4);
        Fields fields;
        CHECK(fields_decode(&fields, event_payload(event)));
        CHECK(is_same_text(fields_text(&fields, 1), change->prev_comm));
        CHECK(fields_has(&fields, 2) == change->has_prev_pid);
        CHECK(fields_int32(&fields, 2) == change->prev_pid);
        CHECK((int64_t)fields_uint(&fields, 4) == change->prev_state);
        CHECK(fields_int32(&fields, 6) == change->next_pid);
        CHECK(fields_int32(&fields, 7) == change->next_prio);
    }
}

static void check_switches(const BundleEvents *ours, const Pb__CompactSched *theirs)
{
    const FtraceEvents *switches = &ours->groups[GROUP_SWITCHES];
    CHECK(switches->count == theirs->n_switch_timestamp);
    uint64_t ts = 0;
    for (size_t i = 0; i < MIN(switches->count, theirs->n_switch_timestamp); i++) {
        const FtraceEvent *event = &switches->items[i];
        ts += theirs->switch_timestamp[i];
        CHECK((uint64_t)event->ts == ts && event->tid == theirs->switch_next_pid[i]);
        CHECK(event->prev_state == (uint16_t)theirs->switch_prev_state[i]);
        CHECK(event->prio == theirs->switch_next_prio[i]);
        CHECK(is_same_text(ours->comms.items[event->comm],
                           theirs->intern_table[theirs->switch_next_comm_index[i]]));
    }
}

static void check_wakings(const FtraceEvents *ours, const Pb__CompactSched *theirs)
{
    CHECK(ours->count == theirs->n_waking_timestamp);
    uint64_t ts = 0;
    for (size_t i = 0; i < MIN(ours->count, theirs->n_waking_timestamp); i++) {
        const FtraceEvent *event = &ours->items[i];
        ts += theirs->waking_timestamp[i];
        CHECK((uint64_t)event->ts == ts && event->tid == theirs->waking_pid[i]);
        CHECK(event->in_irq ==
              (theirs->n_waking_common_flags > 0 && theirs->waking_common_flags[i] & 0x18));
    }
}

static void check_summary(Text bundle, const BundleEvents *events, const Pb__Bundle *theirs)
{
    BundleSummary ours;
    CHECK(bundle_summarize(bundle, &ours));
    CHECK(ours.cpu == theirs->cpu && ours.clock == (uint32_t)theirs->ftrace_clock);
    CHECK(ours.lost_events == theirs->lost_events);
    CHECK(ours.clock_ts == theirs->ftrace_timestamp && ours.boot_ts == theirs->boot_timestamp);
    if (theirs->has_previous_bundle_end_timestamp)
        CHECK(ours.previous_end_ts == theirs->previous_bundle_end_timestamp);
    else if (theirs->has_last_read_event_timestamp)
        CHECK(ours.previous_end_ts == theirs->last_read_event_timestamp);
    else
        CHECK(ours.previous_end_ts == BUNDLE_NO_TS);
    uint64_t last_ts = 0;
    for (EventGroup group = 0; group < GROUP_COUNT; group++) {
        uint64_t first_ts = BUNDLE_NO_TS;
        for (size_t i = 0; i < events->groups[group].count; i++) {
            first_ts = MIN(first_ts, (uint64_t)events->groups[group].items[i].ts);
            last_ts = MAX(last_ts, (uint64_t)events->groups[group].items[i].ts);
        }
        CHECK(ours.first_ts[group] == first_ts);
    }
    CHECK(ours.last_ts == last_ts);
}

static Pb__Packet *unpack(Text bytes)
{
    return pb__packet__unpack(NULL, bytes.size, (const uint8_t *)bytes.data);
}

static void both_read_the_same_from_a_packet(void)
{
    BundleEvents events = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Buffer bytes = any_packet();
        Pb__Packet *theirs = unpack(buffer_text(&bytes));
        Packet ours;
        CHECK(packet_decode(&ours, buffer_text(&bytes)));
        CHECK(bundle_decode(ours.payload, true, &events));
        check_envelope(&ours, theirs);
        check_full_events(&events.groups[GROUP_FULL], theirs->ftrace_events);
        check_switches(&events, theirs->ftrace_events->compact_sched);
        check_wakings(&events.groups[GROUP_WAKINGS], theirs->ftrace_events->compact_sched);
        check_summary(ours.payload, &events, theirs->ftrace_events);
        pb__packet__free_unpacked(theirs, NULL);
        buffer_free(&bytes);
    }
    bundle_events_free(&events);
}

static void both_refuse_the_same_cuts(void)
{
    for (int round = 0; round < ROUNDS / 20; round++) {
        Buffer bytes = any_packet();
        for (size_t size = 0; size < bytes.size; size++) {
            Text cut = text_head(buffer_text(&bytes), size);
            Pb__Packet *theirs = unpack(cut);
            Packet ours;
            CHECK(packet_decode(&ours, cut) == (theirs != NULL));
            if (theirs)
                pb__packet__free_unpacked(theirs, NULL);
        }
        buffer_free(&bytes);
    }
}

int main(void)
{
    RUN(both_read_the_same_from_a_packet);
    RUN(both_refuse_the_same_cuts);
    return check_status();
}
