// The packets that have been read, and wait to be parsed in the order of time.
#ifndef PERFETTO_SORT_PACKET_QUEUE_H
#define PERFETTO_SORT_PACKET_QUEUE_H

#include "perfetto/sort/clocks.h"
#include "perfetto/sort/sequences.h"
#include "storage/sorter.h"

// Events of equal time are parsed queue by queue, so these are in trace_processor's order: two of
// packets, and then a queue for each CPU and group, in the order that they first had events.
// Before them all come the bundles that are still to be opened.
enum { QUEUE_BUNDLES, QUEUE_PACKETS, QUEUE_TRACK_EVENTS, QUEUE_FIRST_FTRACE };

// It starts with its pointers set, and the rest 0.
typedef struct {
    Interned *interned;
    Losses *losses;
    Clocks clocks;
    Sorter sorters[QUEUE_FIRST_FTRACE]; // from QUEUE_PACKETS on
    Sorter unconverted;
    int64_t latest_ts;
    Range session_span; // of the times that were converted; it starts as RANGE_EMPTY
} PacketQueue;

// Converts a time to the trace's clock, and moves the latest time on.
bool packet_queue_convert(PacketQueue *queue, Timestamp *time, Converted *converted);

// Queues a payload for its time, or for the latest time so far if that is NULL.
void packet_queue_add(PacketQueue *queue, Origin origin, Text payload, Timestamp *time);

// Queues a time with no payload, if it can be converted now.
void packet_queue_add_time(PacketQueue *queue, Payload type, Timestamp *time);

// Moves an incremental clock and the latest time on, for a packet that is not queued.
void packet_queue_pass(PacketQueue *queue, Timestamp *time);

// Call it after the last add.
void packet_queue_finish(PacketQueue *queue);

void packet_queue_free(PacketQueue *queue);

#endif
