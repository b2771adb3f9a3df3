#include "power/event_queue.h"

#include <unistd.h>

#include "base/file.h"

enum { LEAST_IN_MEMORY = 256, MOST_IN_MEMORY = 1 << 16, FETCHED_AT_ONCE = 1024 };

static void write_events(PowerQueue *queue, uint64_t place, const PowerEvent *events, size_t count)
{
    if (!queue->has_file)
        queue->file = file_open_temporary();
    queue->has_file = true;
    file_write_temporary(queue->file, place * sizeof(PowerEvent), events,
                         count * sizeof(PowerEvent));
}

void event_queue_make_room(PowerQueue *queue)
{
    size_t count = queue->newest.count;
    size_t leaving = (size_t)(MAX(queue->next, queue->newest_place) - queue->newest_place);
    if (leaving <= count / 2 && count < MOST_IN_MEMORY) {
        ARRAY_RESERVE(&queue->newest, MAX(count + 1, LEAST_IN_MEMORY));
        return;
    }
    PowerEvent *events = queue->newest.items;
    if (leaving < count / 2) { // the newer half residencies, as most replacements fall there
        write_events(queue, queue->newest_place + leaving, events + leaving, count / 2 - leaving);
        leaving = count / 2;
    }
    memmove(events, events + leaving, (count - leaving) * sizeof(PowerEvent));
    queue->newest.count -= leaving;
    queue->newest_place += leaving;
}

static PowerEvent *fetched_at(const PowerQueue *queue, uint64_t place)
{
    uint64_t index = place - queue->fetched_place;
    return index < queue->fetched.count ? &queue->fetched.items[index] : NULL;
}

const PowerEvent *event_queue_fetch(PowerQueue *queue)
{
    if (!fetched_at(queue, queue->next)) {
        size_t count = (size_t)MIN(queue->newest_place - queue->next, FETCHED_AT_ONCE);
        ARRAY_RESERVE(&queue->fetched, count);
        file_read_at(queue->file, queue->next * sizeof(PowerEvent), queue->fetched.items,
                     count * sizeof(PowerEvent));
        queue->fetched.count = count;
        queue->fetched_place = queue->next;
    }
    return fetched_at(queue, queue->next);
}

void event_queue_replace(PowerQueue *queue, uint64_t place, const PowerEvent *event)
{
    if (place >= queue->newest_place)
        queue->newest.items[place - queue->newest_place] = *event;
    else if (fetched_at(queue, place))
        *fetched_at(queue, place) = *event;
    else
        write_events(queue, place, event, 1);
}

void event_queue_free(PowerQueue *queue)
{
    if (queue->has_file)
        close(queue->file);
    free(queue->newest.items);
    free(queue->fetched.items);
}
