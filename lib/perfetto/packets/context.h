// What the parser of a packet is given, in each of the two passes.
#ifndef PERFETTO_PACKETS_CONTEXT_H
#define PERFETTO_PACKETS_CONTEXT_H

#include "perfetto/sort/packet_queue.h"
#include "perfetto/sort/sequences.h"
#include "storage/storage.h"

// A packet as it is read, in the order of the file.
typedef struct {
    const Packet *packet;
    Sequence *sequence;
    Timestamp *time; // NULL if the packet has none
    Messages *messages;
    PacketQueue *queue;
} Token;

// Keeps its payload for the second pass.
static inline void token_queue(const Token *token)
{
    packet_queue_add(token->queue, token->sequence->origin, token->packet->payload, token->time);
}

// A payload in the order of time, after the whole trace is read.
typedef struct {
    int64_t ts;
    Origin origin;
    Text payload;
    Messages *messages;
    Interned *interned;
    const Pb__PacketDefaults *defaults; // those that were in force, or NULL
} SortedPacket;

#endif
