#include "perfetto/wire/packet.h"

#include "base/wire.h"

enum {
    TRUSTED_UID = 3,
    TIMESTAMP = 8,
    SEQUENCE_ID = 10,
    SEQUENCE_FLAGS = 13,
    INCREMENTAL_STATE_CLEARED = 41,
    PREVIOUS_PACKET_DROPPED = 42,
    TIMESTAMP_CLOCK_ID = 58,
    DEFAULTS = 59,
    MACHINE_ID = 98,
};

enum { FLAG_CLEARED = 1, FLAG_NEEDS_STATE = 2 };

static void take_number(Packet *packet, uint32_t field, uint64_t value)
{
    switch (field) {
    case TRUSTED_UID:
        packet->has_trusted_uid = true;
        break;
    case TIMESTAMP:
        packet->timestamp = value;
        packet->has_timestamp = true;
        break;
    case SEQUENCE_ID:
        packet->sequence = (uint32_t)value;
        break;
    case SEQUENCE_FLAGS:
        packet->clears_state |= (value & FLAG_CLEARED) != 0;
        packet->needs_state = value & FLAG_NEEDS_STATE;
        break;
    case INCREMENTAL_STATE_CLEARED:
        packet->clears_state |= value != 0;
        break;
    case PREVIOUS_PACKET_DROPPED:
        packet->follows_drop = value != 0;
        break;
    case TIMESTAMP_CLOCK_ID:
        packet->clock = (uint32_t)value;
        break;
    case MACHINE_ID:
        packet->machine = (uint32_t)value;
        break;
    default:
        break;
    }
}

// An unknown field beside the payload must not be taken for it.
static bool is_payload(uint32_t field)
{
    static const uint8_t payloads[] = {PAYLOAD_FTRACE,
                                       PAYLOAD_PROCESS_TREE,
                                       PAYLOAD_CLOCK_SNAPSHOT,
                                       PAYLOAD_SYS_STATS,
                                       PAYLOAD_PROCESS_STATS,
                                       PAYLOAD_TRACK_EVENT,
                                       PAYLOAD_TRACE_CONFIG,
                                       PAYLOAD_FTRACE_STATS,
                                       PAYLOAD_TRACE_STATS,
                                       PAYLOAD_HEAP_PROFILE,
                                       PAYLOAD_BATTERY,
                                       PAYLOAD_LOG,
                                       PAYLOAD_RAILS,
                                       PAYLOAD_PROCESS_DESCRIPTOR,
                                       PAYLOAD_THREAD_DESCRIPTOR,
                                       PAYLOAD_SYSTEM_INFO,
                                       PAYLOAD_PACKAGES,
                                       PAYLOAD_DEFLATED,
                                       PAYLOAD_GPU,
                                       PAYLOAD_TRACK_DESCRIPTOR,
                                       PAYLOAD_MODULE_SYMBOLS,
                                       PAYLOAD_SAMPLE,
                                       PAYLOAD_CPU_INFO,
                                       PAYLOAD_SERVICE_EVENT,
                                       PAYLOAD_FRAME,
                                       PAYLOAD_ENERGY,
                                       PAYLOAD_RESIDENCY,
                                       PAYLOAD_GPU_MEMORY,
                                       PAYLOAD_ZSTD};
    return field < PAYLOAD_COUNT && memchr(payloads, (int)field, sizeof payloads);
}

static void take_bytes(Packet *packet, uint32_t field, Text bytes)
{
    if (field == PACKET_INTERNED_DATA) {
        packet->has_interned_data = true;
    } else if (field == DEFAULTS) {
        packet->defaults = bytes;
    } else if (is_payload(field)) {
        packet->type = (Payload)field;
        packet->payload = bytes;
    } else {
        packet->unread = field;
    }
}

bool packet_decode(Packet *packet, Text bytes)
{
    *packet = (Packet){.bytes = bytes};
    Wire wire = wire_of(bytes);
    for (WireField field; wire_next(&wire, &field);) {
        if (field.type == WIRE_VARINT)
            take_number(packet, field.number, field.value);
        else if (field.type == WIRE_BYTES)
            take_bytes(packet, field.number, wire_bytes(&field));
    }
    return wire_is_done(&wire);
}
