// Splits a trace into its packets, and opens the compressed ones on the way.
#ifndef PERFETTO_WIRE_STREAM_H
#define PERFETTO_WIRE_STREAM_H

#include "perfetto/wire/inflater.h"
#include "perfetto/wire/packet.h"

enum { STREAM_MAX_PACKET_SIZE = 128 << 20 };

// It starts as {input, threads}, and does not own the input.
typedef struct {
    Input *input;
    int threads;
    Inflater *inflater;  // from the first compressed packet to the end
    uint64_t offset;     // in `input`, of what follows the last packet that came from there
    Input *inner;        // the compressed packets that are being read, if any
    uint64_t inner_size; // of all compressed packets so far, once opened
    uint64_t cut_size;   // what there is of a last packet that was cut short
    uint64_t count;
} PacketStream;

// False at the end. The packet is valid until the next call. Broken framing ends the program.
bool stream_next(PacketStream *stream, Packet *packet);

// Where these bytes of the last packet are in the input. False if they were compressed.
bool stream_locate(const PacketStream *stream, const Packet *packet, Text bytes, uint64_t *offset);

#endif
