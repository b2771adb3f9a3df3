// The energy that the phone's power monitor measured on each rail.
#ifndef PERFETTO_PACKETS_RAILS_H
#define PERFETTO_PACKETS_RAILS_H

#include "perfetto/packets/context.h"

// It starts with its pointers set, and the rest 0.
typedef struct {
    Storage *storage;

    Map recordings; // numbers them, by session and uuid
    Map writers;    // numbers them, by recording and sequence
    Map series;     // by recording and index
    Map own_series; // by writer and index
} RailParser;

void rails_tokenize(RailParser *parser, const Token *token);
void rails_parse(RailParser *parser, const SortedPacket *packet);
void rails_free(RailParser *rails);

#endif
