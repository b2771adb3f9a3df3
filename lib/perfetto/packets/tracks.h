// The tracks that track events lie on, and the threads and processes that they describe.
#ifndef PERFETTO_PACKETS_TRACKS_H
#define PERFETTO_PACKETS_TRACKS_H

#include "perfetto/packets/context.h"
#include "storage/slices.h"

enum { TRACKS_MAX_DEPTH = 100 };

typedef enum { TRACK_PLAIN, TRACK_OF_THREAD, TRACK_OF_PROCESS } TrackRole;

typedef struct {
    uint64_t key, parent_key; // 0 for no parent
    TrackRole role;
    int32_t pid, tid;
    Name name, unit;
    int64_t multiplier;
    bool is_apart; // from the thread's own slices
    bool is_incremental, is_resolved;
    ThreadId thread; // its own or an ancestor's, once it is resolved
    ProcessId process;
} DescribedTrack;

// It starts with its pointers set, and the rest 0.
typedef struct {
    Storage *storage;
    SliceTracker *slices;
    Buffer scratch;

    Map places;
    ARRAY(DescribedTrack) all;
    ARRAY(double) sums; // of incremental counters
} TrackParser;

void tracks_tokenize(TrackParser *tracks, const Token *token);
void tracks_parse(TrackParser *tracks, const SortedPacket *packet);

// A track with no descriptor is a global one. It is valid until the next call.
DescribedTrack *tracks_resolve(TrackParser *tracks, const Origin *origin, uint64_t uuid);

void tracks_free(TrackParser *tracks);

#endif
