// A queue of events in time order, where an event may be filled in after it took its place.
//
// What a rail uses from one sample on is known only at its next. Whatever happens meanwhile waits
// here, so the other end always knows the power in force. That is a sampling period's worth as a
// rule; behind a rail that falls silent, the rest goes to a temporary file.
#ifndef POWER_BACKLOG_H
#define POWER_BACKLOG_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

typedef enum {
    EVENT_PENDING, // holds up the queue until it is replaced
    EVENT_VOID,    // a sample that proved false
    EVENT_SPAN,    // a sample of meter `subject`, which uses `amount` until `end_ns`
    EVENT_GAP,     // a sample after which that meter's use is unknown
    EVENT_EDGE,    // the end of an interval
    EVENT_OPEN,    // the start of section `subject`
    EVENT_CLOSE,
    EVENT_RUN, // owner `subject` runs on `cpu` until `end_ns`, with the weight `amount`
} EventType;

// What ran on a rail's CPUs.
typedef struct {
    double weight;
    int64_t untraced_ns; // how long the scheduler was not recorded
} Load;

typedef struct {
    uint16_t type, cpu;
    uint32_t subject;
    int64_t start_ns, end_ns;
    double amount;
    Load load;
} Event;

// Places count from 0. It starts as {0}.
typedef struct {
    uint64_t next;
    ARRAY(Event) newest; // from `newest_place` on; older ones are in the file
    uint64_t newest_place;
    ARRAY(Event) fetched; // a copy of the file's, from `fetched_place` on
    uint64_t fetched_place;
    bool has_file;
    int file;
} Backlog;

void backlog_make_room(Backlog *backlog);
const Event *backlog_fetch(Backlog *backlog);
void backlog_replace(Backlog *backlog, uint64_t place, const Event *event);
void backlog_free(Backlog *backlog);

// Returns the event's place.
static inline uint64_t backlog_add(Backlog *backlog, Event event)
{
    if (backlog->newest.count == backlog->newest.capacity)
        backlog_make_room(backlog);
    backlog->newest.items[backlog->newest.count] = event;
    return backlog->newest_place + backlog->newest.count++;
}

// The oldest event, valid until the next call; NULL if there is none, or it is pending.
static inline const Event *backlog_take(Backlog *backlog)
{
    if (backlog->next == backlog->newest_place + backlog->newest.count)
        return NULL;
    const Event *event = backlog->next < backlog->newest_place
                             ? backlog_fetch(backlog)
                             : &backlog->newest.items[backlog->next - backlog->newest_place];
    if (event->type == EVENT_PENDING)
        return NULL;
    backlog->next++;
    return event;
}

#endif
