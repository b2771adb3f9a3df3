// The slices and counters that apps and Chrome write through Perfetto's own library.
#ifndef PERFETTO_PACKETS_TRACK_EVENT_H
#define PERFETTO_PACKETS_TRACK_EVENT_H

#include "perfetto/packets/tracks.h"

void track_event_tokenize(TrackParser *tracks, const Token *token);
void track_event_parse(TrackParser *tracks, const SortedPacket *packet);

#endif
