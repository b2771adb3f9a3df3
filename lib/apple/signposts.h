// The intervals of signposts, from Instruments' own table of them or else from their events.
#ifndef APPLE_SIGNPOSTS_H
#define APPLE_SIGNPOSTS_H

#include "apple/recording.h"

// The process and the thread are those that began it.
typedef struct {
    int64_t ns;
    AppleProcess process;
    int64_t tid;
    Name thread, name;
} Signpost;

typedef ARRAY(Signpost) Signposts;

// Which of the two kinds of table is read.
static inline InstrumentsKind signposts_kind(InstrumentsTables tables)
{
    return recording_has(tables, INSTRUMENTS_INTERVALS) ? INSTRUMENTS_INTERVALS
                                                        : INSTRUMENTS_SIGNPOSTS;
}

// It warns of events that make no interval, and fails if there is no interval at all.
Signposts signposts_read(AppleRecording *recording);

#endif
