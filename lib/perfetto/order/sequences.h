// A sequence is the packets of one writer. They share defaults and interned data.
#ifndef PERFETTO_ORDER_SEQUENCES_H
#define PERFETTO_ORDER_SEQUENCES_H

#include "base/intern.h"
#include "perfetto/order/delivery.h"
#include "perfetto/table/layout.h"
#include "perfetto/trace.pb-c.h"

enum { SEQUENCES_MAX_COUNT = 1 << 20 };

typedef struct {
    Origin origin;
    uint32_t default_clock;
    uint64_t legacy_us; // what the next timestamp_delta_us counts from
    bool is_valid;      // its interned data is whole
    bool has_packets, has_legacy_time;
    Kinds kinds;
    uint64_t losses;
} Sequence;

// It starts as {0}.
typedef struct {
    Map numbers;
    ARRAY(Sequence) all;
    Intern defaults;
} Sequences;

// Applies a packet's flags, defaults and interned data. `kinds` are those that its payload gives.
// NULL if the packet cannot be read, because data that it needs is lost.
Sequence *sequences_admit(Trace *trace, const Packet *packet, Kinds kinds);

// The defaults that were in force for a payload, as an unpacked message, or NULL.
const Pb__PacketDefaults *sequences_defaults(Trace *trace, const Origin *origin);

// At the end of a session: reports the losses, and forgets the sequences.
void sequences_end(Trace *trace);

void sequences_free(Sequences *sequences);

#endif
