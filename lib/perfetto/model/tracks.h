// The tracks that track events lie on, and the threads and processes that they describe.
#ifndef PERFETTO_MODEL_TRACKS_H
#define PERFETTO_MODEL_TRACKS_H

#include "perfetto/model/tasks.h"
#include "perfetto/order/payloads.h"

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
} Track;

// It starts as {0}.
typedef struct {
    Map places;
    ARRAY(Track) all;
    ARRAY(double) sums; // of incremental counters
} Tracks;

void tracks_read(Trace *trace, const Arrival *arrival);
void tracks_apply(Trace *trace, const Delivery *delivery);

// A track with no descriptor is a global one. It is valid until the next call.
Track *tracks_resolve(Trace *trace, const Origin *origin, uint64_t uuid);

void tracks_free(Tracks *tracks);

#endif
