// A sequence is the packets of one writer. They share defaults and interned data.
#ifndef PERFETTO_SORT_SEQUENCES_H
#define PERFETTO_SORT_SEQUENCES_H

#include "perfetto/sort/interned.h"
#include "perfetto/wire/packet.h"
#include "storage/storage.h"

enum { SEQUENCES_MAX_COUNT = 1 << 20 };

// The state of a payload's sequence when it was read.
typedef struct {
    Payload type;
    Kinds kinds;      // the rows that are missing if it is lost
    uint32_t session; // counts the traces that were joined, from 0
    PeriodId period;
    uint32_t defaults; // for interned_defaults
    int32_t pid, tid;  // of the thread that writes the sequence, or 0
} Origin;

typedef struct {
    Origin origin;
    uint32_t default_clock;
    uint64_t legacy_us; // what the next timestamp_delta_us counts from
    bool is_valid;      // its interned data is whole
    bool has_packets, has_legacy_time;
    bool has_dump_tables; // its interned data came in a heap dump
    Kinds kinds;
    uint64_t losses;
} Sequence;

// It starts with its pointers set, and the rest 0.
typedef struct {
    Interned *interned;
    Storage *storage;
    uint32_t session;
    Map numbers;
    ARRAY(Sequence) all;

} Sequences;

// Applies a packet's flags, defaults and interned data. `kinds` are those that its payload gives.
// NULL if the packet cannot be read, because data that it needs is lost.
Sequence *sequences_admit(Sequences *sequences, Messages *messages, const Packet *packet,
                          Kinds kinds);

// At the end of a session: reports the losses, and forgets the sequences.
void sequences_end_session(Sequences *sequences);

#endif
