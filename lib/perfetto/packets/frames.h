// SurfaceFlinger's frame timeline: when each frame was expected, and what became of it.
#ifndef PERFETTO_PACKETS_FRAMES_H
#define PERFETTO_PACKETS_FRAMES_H

#include "base/slots.h"
#include "perfetto/packets/context.h"

// It starts with its pointers set, and the rest 0.
typedef struct {
    Storage *storage;

    Slots cookies;
    ARRAY(RowId) open;
    Map expected, expected_earlier; // sets of a process and a token
} FrameParser;

void frames_parse(FrameParser *frames, const SortedPacket *packet);
void frames_free(FrameParser *frames);

#endif
