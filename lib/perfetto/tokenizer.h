// The first pass over a protobuf trace, in the order of the file.
#ifndef PERFETTO_TOKENIZER_H
#define PERFETTO_TOKENIZER_H

#include "perfetto/packets/dispatch.h"
#include "perfetto/session.h"
#include "perfetto/sort/bundle_queue.h"
#include "storage/recordings.h"

// It starts with its pointers set, and the rest 0.
typedef struct {
    PacketParsers *parsers;
    PacketQueue *packets;
    BundleQueue *bundles;
    Messages messages;
    Sequences sequences;
    Session session;
    SessionSpans recordings; // the sessions that have ended
} Tokenizer;

// A plain file stays open until its bundles are parsed.
void tokenizer_read(Tokenizer *tokenizer, Input *input);

// Call it after the last file.
void tokenizer_finish(Tokenizer *tokenizer);

#endif
