// The bundles of ftrace events that wait to be decoded, in the order of their first events.
#ifndef PERFETTO_SORT_BUNDLE_QUEUE_H
#define PERFETTO_SORT_BUNDLE_QUEUE_H

#include "perfetto/sort/packet_queue.h"
#include "perfetto/wire/bundle.h"

// The kernel's buffers hold events from before a recording, and a ring buffer loses each CPU's
// start at another time. So rows begin only once every CPU has data.
typedef struct {
    int64_t start_ts; // earlier events are ignored
    int64_t whole_ts; // earlier events give no rows
} FtraceWindow;

// Where a bundle's bytes are, and which of its events this entry stands for.
typedef struct {
    uint64_t address;
    int64_t from_ts, to_ts, offset_ns; // on the bundle's clock, and from there to the trace's
    uint32_t size, cpu, session;
    PeriodId period;
    uint32_t arrival;
    uint16_t is_in_input;           // else in the spool
    bool has_switches, has_wakings; // of the compact encoding
} BundleEntry;

// It starts as {.storage = storage}.
typedef struct {
    Storage *storage;
    Sorter sorter;
    Spool bytes;
    FileRange input;             // a trace in a plain file is read again, instead of being copied
    ARRAY(FtraceWindow) windows; // by session
    ARRAY(uint32_t) queues[GROUP_COUNT]; // by CPU
    uint32_t queue_count, count;
    int64_t last_pair_ts;
} BundleQueue;

typedef struct {
    uint32_t cpu;
    int64_t previous_end_ts; // when that CPU's earlier events ended, or 0
    bool lost_events;
} BundleStart;

// `offset` is where the bundle is in the input file, or NULL if it has to be copied.
BundleStart bundle_queue_add(BundleQueue *bundles, PacketQueue *packets, const Packet *packet,
                             Origin origin, const uint64_t *offset);

void bundle_queue_read(const BundleQueue *bundles, const BundleEntry *entry, Buffer *bytes);

void bundle_queue_free(BundleQueue *bundles);

#endif
