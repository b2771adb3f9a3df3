// A payload on its way from the file to the code that applies it, with what its packet said.
#ifndef PERFETTO_ORDER_DELIVERY_H
#define PERFETTO_ORDER_DELIVERY_H

#include "perfetto/order/interned.h"
#include "perfetto/wire/packet.h"

typedef struct Trace Trace;

// Not fields of a packet: a line of a text trace, and the stand-in for a packet that is not needed.
#define PAYLOAD_TEXT_LINE PAYLOAD_NONE
#define PAYLOAD_STAND_IN PAYLOAD_DEFLATED

// The state of a payload's sequence when it was read.
typedef struct {
    Payload type;
    uint32_t session; // counts the traces that were joined, from 0
    PeriodId period;
    uint32_t defaults; // for sequences_defaults
    int32_t pid, tid;  // of the thread that writes the sequence, or 0
} Origin;

typedef struct {
    int64_t ts;
    Origin origin;
    Text payload;
} Delivery;

#endif
