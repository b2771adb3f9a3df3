// Merges the packets and the ftrace events of all CPUs into the order of time, on another core.
#ifndef PERFETTO_SORT_MERGE_H
#define PERFETTO_SORT_MERGE_H

#include "perfetto/sort/prefetch.h"

// A bundle stays in memory from its first event to its last, and a real CPU has one at a time.
enum { MERGE_MAX_OPEN_BUNDLES = 100000 };

enum { MERGE_BATCH_EVENTS = 4096, MERGE_LOOK_AHEAD = 32 };

typedef struct Merge Merge;

// The events that come next. Up to MERGE_LOOK_AHEAD more may be read, and mean nothing.
typedef struct {
    FtraceEvent events[MERGE_BATCH_EVENTS + MERGE_LOOK_AHEAD];
    size_t count;
    Buffer packets;        // for each EVENT_PACKET, an Origin and then `size` bytes
    ARRAY(Text) comms;     // those that are new; a switch's `comm` counts through all batches
    size_t opened, broken; // how many bundles began in it, and how many of them lost events
    ARRAY(OpenBundle *) finished;
    size_t finished_size;
    bool is_last;
    Merge *merge;
} MergedBatch;

Merge *merge_make(PacketQueue *packets, BundleQueue *bundles);

// NULL after the last. It is valid until the next call.
const MergedBatch *merge_next(Merge *merge);

// Every batch has been taken by then.
void merge_free(Merge *merge);

#endif
