// What has been read, and waits to be applied in the order of time.
#ifndef PERFETTO_ORDER_BACKLOG_H
#define PERFETTO_ORDER_BACKLOG_H

#include "base/input.h"
#include "perfetto/order/clocks.h"
#include "perfetto/order/delivery.h"
#include "perfetto/order/sorter.h"
#include "perfetto/wire/bundle.h"

// Events of equal time are applied lane by lane, so these are numbered as trace_processor does:
// these two, and then a lane for each CPU and group, in the order that they first had events.
enum { LANE_PACKETS, LANE_TRACK_EVENTS, LANE_FIRST_FTRACE };

enum { MAX_CPUS = 1024 };

// Where a bundle's bytes are, and which of its events this entry stands for.
typedef struct {
    uint64_t address;
    int64_t from_ts, to_ts, offset_ns; // on the bundle's clock, and from there to the trace's
    uint32_t size, cpu, session;
    PeriodId period;
    uint32_t arrival;
    uint32_t is_in_input; // else in the spool
} BundleEntry;

// It starts as {0}.
typedef struct {
    Sorter packets[LANE_FIRST_FTRACE];
    Sorter unconverted;
    Sorter bundles;
    Spool bundle_bytes;
    FileRange input; // a trace in a plain file is read again, instead of being copied
    ARRAY(uint32_t) lanes[GROUP_COUNT]; // by CPU
    uint32_t ftrace_lane_count, bundle_count;
    int64_t latest_ts, last_pair_ts;
} Backlog;

// Queues a payload for its moment, or for the latest time so far if that is NULL.
void backlog_add(Trace *trace, Origin origin, Text payload, Moment *moment);

// Queues a moment with no payload, if it can be converted now.
void backlog_add_time(Trace *trace, Payload type, Moment *moment);

// Moves an incremental clock and the latest time on, for a packet that is not queued.
void backlog_pass(Trace *trace, Moment *moment);

// `offset` is where the bundle is in the input file, or NULL if it has to be copied.
void backlog_add_bundle(Trace *trace, const Packet *packet, Origin origin, const uint64_t *offset);

// Call it after the last add.
void backlog_finish(Trace *trace);

void backlog_read_bundle(const Backlog *backlog, const BundleEntry *entry, Buffer *bytes);
void backlog_free(Backlog *backlog);

#endif
