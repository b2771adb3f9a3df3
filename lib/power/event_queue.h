// A queue of events in time order, where an event may be filled in after it took its place.
//
// What a rail uses from one sample on is known only at its next. Whatever happens meanwhile waits
// here, so the other end always knows the power in force. That is a sampling period's worth as a
// rule; behind a rail that falls silent, the rest goes to a temporary file.
#ifndef POWER_EVENT_QUEUE_H
#define POWER_EVENT_QUEUE_H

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
} PowerEventType;

// What ran on a rail's CPUs.
typedef struct {
    double weight;
    int64_t untraced_ns; // how long the scheduler was not recorded
} RailLoad;

typedef struct {
    uint16_t type, cpu;
    uint32_t subject;
    int64_t start_ns, end_ns;
    double amount;
    RailLoad load;
} PowerEvent;

// Places count from 0. It starts as {0}.
typedef struct {
    uint64_t next;
    ARRAY(PowerEvent) newest; // from `newest_place` on; older ones are in the file
    uint64_t newest_place;
    ARRAY(PowerEvent) fetched; // a copy of the file's, from `fetched_place` on
    uint64_t fetched_place;
    bool has_file;
    int file;
} PowerQueue;

void event_queue_make_room(PowerQueue *queue);
const PowerEvent *event_queue_fetch(PowerQueue *queue);
void event_queue_replace(PowerQueue *queue, uint64_t place, const PowerEvent *event);
void event_queue_free(PowerQueue *queue);

// Returns the event's place.
static inline uint64_t event_queue_add(PowerQueue *queue, PowerEvent event)
{
    if (queue->newest.count == queue->newest.capacity)
        event_queue_make_room(queue);
    queue->newest.items[queue->newest.count] = event;
    return queue->newest_place + queue->newest.count++;
}

// The oldest event, valid until the next call; NULL if there is none, or it is pending.
static inline const PowerEvent *event_queue_take(PowerQueue *queue)
{
    if (queue->next == queue->newest_place + queue->newest.count)
        return NULL;
    const PowerEvent *event = queue->next < queue->newest_place
                                  ? event_queue_fetch(queue)
                                  : &queue->newest.items[queue->next - queue->newest_place];
    if (event->type == EVENT_PENDING)
        return NULL;
    queue->next++;
    return event;
}

#endif
