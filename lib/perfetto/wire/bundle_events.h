// What is read from an FtraceEventBundle, in either of its encodings.
#ifndef PERFETTO_WIRE_BUNDLE_EVENTS_H
#define PERFETTO_WIRE_BUNDLE_EVENTS_H

#include <stdint.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

// A bundle keeps its events in three groups, each in its own order.
typedef enum { GROUP_SWITCHES, GROUP_WAKINGS, GROUP_FULL, GROUP_COUNT } EventGroup;

#define BUNDLE_NO_TS UINT64_MAX
enum { BUNDLE_MAX_EVENTS = 4 << 20 };

// Times are on the bundle's own clock.
typedef struct {
    uint32_t cpu, clock;
    bool lost_events;
    int64_t clock_ts, boot_ts; // one instant, on both clocks
    uint64_t previous_end_ts;  // or BUNDLE_NO_TS
    uint64_t last_ts;
    uint64_t first_ts[GROUP_COUNT]; // BUNDLE_NO_TS for an empty group
} BundleSummary;

// The type of a full event is its payload's field number, or 0. These are the other types.
enum { EVENT_MAX_FIELD = 4095, EVENT_SWITCH, EVENT_WAKING, EVENT_FIRST_FREE_TYPE };

// What has the comment "later" is for the stages after decoding to fill in.
typedef struct {
    int64_t ts;
    int32_t tid; // the emitter of a full event; else the thread that runs or is woken
    uint16_t type;
    uint16_t cpu; // later
    union {
        struct {
            const char *data;
            uint32_t size;
            union {
                uint32_t period; // later
                int32_t pid;     // later
            };
        };
        struct {
            uint32_t comm; // a position in `comms`
            int32_t prio;
            uint16_t prev_state;
            bool in_irq;
        };
    };
} FtraceEvent;

static inline Text event_payload(const FtraceEvent *event)
{
    return (Text){event->data, event->size};
}

typedef ARRAY(FtraceEvent) FtraceEvents;
typedef ARRAY(Text) Comms;

// It starts as {0}, and can decode many bundles. Its texts point into the last one.
typedef struct {
    FtraceEvents groups[GROUP_COUNT];
    Comms comms;
} BundleEvents;

// Room for `count` more.
static inline FtraceEvent *bundle_room_for_events(FtraceEvents *events, size_t count)
{
    if (events->count + count > BUNDLE_MAX_EVENTS)
        fail("a packet has more than %d ftrace events, which no real one does; "
             "the trace is corrupt, so copy or record it again",
             BUNDLE_MAX_EVENTS);
    ARRAY_RESERVE(events, events->count + MAX(count, 1));
    return &events->items[events->count];
}

#endif
