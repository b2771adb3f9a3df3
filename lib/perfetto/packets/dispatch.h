// Which parser takes each payload, and for which kinds of row.
#ifndef PERFETTO_PACKETS_DISPATCH_H
#define PERFETTO_PACKETS_DISPATCH_H

#include "perfetto/packets/frames.h"
#include "perfetto/packets/gpu.h"
#include "perfetto/packets/heaps.h"
#include "perfetto/packets/power.h"
#include "perfetto/packets/rails.h"
#include "perfetto/packets/stacks.h"
#include "perfetto/packets/tracks.h"

typedef struct {
    Storage *storage;
    FrameParser frames;
    GpuParser gpu;
    HeapParser heaps;
    PowerParser power;
    RailParser rails;
    StackParser stacks;
    TrackParser tracks;
} PacketParsers;

// Track events share the stacks of `slices` with atrace.
PacketParsers dispatch_make(Storage *storage, SliceTracker *slices);

// The rows that are missing if such a packet is lost.
Kinds dispatch_gives(Payload type);

// Those, and the other rows that it has a bearing on.
Kinds dispatch_needed_by(Payload type);

// The first pass. What has to wait for its time is queued.
void dispatch_tokenize(PacketParsers *parsers, const Token *token);

// The second pass.
void dispatch_parse(PacketParsers *parsers, const SortedPacket *packet);

// Call it after each packet: it frees the messages, and reports those that were broken.
void dispatch_end_packet(PacketParsers *parsers, Messages *messages, Payload type);

void dispatch_free(PacketParsers *parsers);

#endif
