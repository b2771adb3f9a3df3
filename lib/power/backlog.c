#include "power/backlog.h"

#include <unistd.h>

#include "base/file.h"

enum { LEAST_IN_MEMORY = 256, MOST_IN_MEMORY = 1 << 16, FETCHED_AT_ONCE = 1024 };

static void write_events(Backlog *backlog, uint64_t place, const Event *events, size_t count)
{
    if (!backlog->has_file)
        backlog->file = file_open_temporary();
    backlog->has_file = true;
    file_write_temporary(backlog->file, place * sizeof(Event), events, count * sizeof(Event));
}

void backlog_make_room(Backlog *backlog)
{
    size_t count = backlog->newest.count;
    size_t leaving = (size_t)(MAX(backlog->next, backlog->newest_place) - backlog->newest_place);
    if (leaving <= count / 2 && count < MOST_IN_MEMORY) {
        ARRAY_RESERVE(&backlog->newest, MAX(count + 1, LEAST_IN_MEMORY));
        return;
    }
    Event *events = backlog->newest.items;
    if (leaving < count / 2) { // the newer half stays, as most replacements fall there
        write_events(backlog, backlog->newest_place + leaving, events + leaving,
                     count / 2 - leaving);
        leaving = count / 2;
    }
    memmove(events, events + leaving, (count - leaving) * sizeof(Event));
    backlog->newest.count -= leaving;
    backlog->newest_place += leaving;
}

static Event *fetched_at(const Backlog *backlog, uint64_t place)
{
    uint64_t index = place - backlog->fetched_place;
    return index < backlog->fetched.count ? &backlog->fetched.items[index] : NULL;
}

const Event *backlog_fetch(Backlog *backlog)
{
    if (!fetched_at(backlog, backlog->next)) {
        size_t count = (size_t)MIN(backlog->newest_place - backlog->next, FETCHED_AT_ONCE);
        ARRAY_RESERVE(&backlog->fetched, count);
        file_read_at(backlog->file, backlog->next * sizeof(Event), backlog->fetched.items,
                     count * sizeof(Event));
        backlog->fetched.count = count;
        backlog->fetched_place = backlog->next;
    }
    return fetched_at(backlog, backlog->next);
}

void backlog_replace(Backlog *backlog, uint64_t place, const Event *event)
{
    if (place >= backlog->newest_place)
        backlog->newest.items[place - backlog->newest_place] = *event;
    else if (fetched_at(backlog, place))
        *fetched_at(backlog, place) = *event;
    else
        write_events(backlog, place, event, 1);
}

void backlog_free(Backlog *backlog)
{
    if (backlog->has_file)
        close(backlog->file);
    free(backlog->newest.items);
    free(backlog->fetched.items);
}
