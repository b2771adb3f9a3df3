// The envelope of a TracePacket: its time, its sequence, and where its payload is.
#ifndef PERFETTO_WIRE_PACKET_H
#define PERFETTO_WIRE_PACKET_H

#include <stdint.h>

#include "base/text.h"

// The payloads that are read, by their field number.
typedef enum {
    PAYLOAD_NONE = 0,
    PAYLOAD_FTRACE = 1,
    PAYLOAD_PROCESS_TREE = 2,
    PAYLOAD_CLOCK_SNAPSHOT = 6,
    PAYLOAD_SYS_STATS = 7,
    PAYLOAD_PROCESS_STATS = 9,
    PAYLOAD_TRACK_EVENT = 11,
    PAYLOAD_TRACE_CONFIG = 33,
    PAYLOAD_FTRACE_STATS = 34,
    PAYLOAD_TRACE_STATS = 35,
    PAYLOAD_HEAP_PROFILE = 37,
    PAYLOAD_BATTERY = 38,
    PAYLOAD_LOG = 39,
    PAYLOAD_RAILS = 40,
    PAYLOAD_PROCESS_DESCRIPTOR = 43,
    PAYLOAD_THREAD_DESCRIPTOR = 44,
    PAYLOAD_SYSTEM_INFO = 45,
    PAYLOAD_PACKAGES = 47,
    PAYLOAD_DEFLATED = 50,
    PAYLOAD_GPU = 52,
    PAYLOAD_TRACK_DESCRIPTOR = 60,
    PAYLOAD_MODULE_SYMBOLS = 61,
    PAYLOAD_SAMPLE = 66,
    PAYLOAD_CPU_INFO = 67,
    PAYLOAD_SERVICE_EVENT = 69,
    PAYLOAD_GPU_MEMORY = 71,
    PAYLOAD_FRAME = 76,
    PAYLOAD_ENERGY = 77,
    PAYLOAD_RESIDENCY = 91,
    PAYLOAD_ZSTD = 133,
    PAYLOAD_COUNT
} Payload;

typedef struct {
    Payload type;
    Text payload;
    Text bytes;    // the whole packet
    Text defaults; // its data is NULL if there are none
    uint64_t timestamp;
    uint32_t clock, sequence, machine;
    uint32_t unread; // the number of a field of bytes that is not known here, or 0
    bool has_timestamp, has_interned_data, has_trusted_uid;
    bool clears_state, needs_state, follows_drop;
} Packet;

enum { PACKET_INTERNED_DATA = 12 };

// False if the packet's own fields are broken.
bool packet_decode(Packet *packet, Text bytes);

#endif
