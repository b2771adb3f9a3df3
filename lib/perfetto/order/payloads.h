// What is done with each payload, and for which kinds of row.
#ifndef PERFETTO_ORDER_PAYLOADS_H
#define PERFETTO_ORDER_PAYLOADS_H

#include "perfetto/order/clocks.h"
#include "perfetto/order/sequences.h"

// The kinds that need the names of processes, of threads, scheduler events, and ftrace at all.
#define THREAD_KINDS (ONLY(THREAD) | ONLY(SCHED) | ONLY(STATE) | ONLY(SLICE) | ONLY(SAMPLE))
#define PROCESS_KINDS (THREAD_KINDS | ONLY(PROCESS) | ONLY(COUNTER) | ONLY(FRAME))
#define SCHED_KINDS THREAD_KINDS
#define FTRACE_KINDS (PROCESS_KINDS | ONLY(CPU))

// A packet as it is read, in the order of the file.
typedef struct {
    const Packet *packet;
    Sequence *sequence;
    Moment *moment;         // NULL if the packet has no time
    const uint64_t *offset; // of the payload in a plain file, or NULL
} Arrival;

typedef struct {
    Kinds gives;     // the rows that are missing if such a packet is lost
    Kinds needed_by; // the other rows that it has a bearing on
    // Called in the order of the file. If there is an `apply` as well, it does the queuing.
    void (*read)(Trace *trace, const Arrival *arrival);
    // Called in the order of time, after the whole trace is read.
    void (*apply)(Trace *trace, const Delivery *delivery);
} Handler;

const Handler *payload_handler(Payload type);

static inline Kinds payload_kinds(Payload type)
{
    return payload_handler(type)->gives;
}

// Call it after a handler: it frees the messages, and reports those that were broken.
void payload_done(Trace *trace, Payload type);

#endif
