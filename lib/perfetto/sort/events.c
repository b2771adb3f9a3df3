#include "perfetto/sort/events.h"

#include "ftrace/handlers.h"

EventChoice events_choose(const Storage *storage)
{
    EventChoice choice = {.names_threads = storage_needs(storage, THREAD_KINDS)};
    for (FtraceType type = 0; type < FTRACE_TYPE_COUNT; type++)
        choice.is_needed[type] = ftrace_is_needed(storage, type);
    return choice;
}

// Only full events can be out of order, and their payloads lie in the order of the file.
static int compare_events(const void *left, const void *right)
{
    const FtraceEvent *a = left;
    const FtraceEvent *b = right;
    return a->ts != b->ts ? COMPARE(a->ts, b->ts) : COMPARE((uintptr_t)a->data, (uintptr_t)b->data);
}

// Nearly every bundle is in order, on the trace's clock, and one entry.
static bool is_in_place(const FtraceEvents *events, const BundleEntry *entry)
{
    int64_t last_ts = MAX(entry->from_ts, 0);
    bool is_sorted = true;
    // The compact encoding cannot go back in time.
    size_t step =
        events->count > 1 && events->items->type > EVENT_MAX_FIELD ? events->count - 1 : 1;
    for (size_t i = 0; i < events->count; i += step) {
        is_sorted &= events->items[i].ts >= last_ts;
        last_ts = events->items[i].ts;
    }
    return is_sorted && entry->offset_ns == 0 && last_ts <= entry->to_ts && last_ts != NEVER;
}

void events_place_in_time(FtraceEvents *events, const BundleEntry *entry)
{
    if (is_in_place(events, entry))
        return;
    size_t kept = 0;
    bool is_sorted = true;
    int64_t last_ts = 0;
    for (size_t i = 0; i < events->count; i++) {
        int64_t ts = events->items[i].ts;
        if (ts < entry->from_ts || ts > entry->to_ts ||
            __builtin_add_overflow(ts, entry->offset_ns, &ts) || ts < 0 || ts == NEVER)
            continue;
        is_sorted &= ts >= last_ts;
        if (kept != i)
            events->items[kept] = events->items[i];
        events->items[kept++].ts = last_ts = ts;
    }
    events->count = kept;
    if (!is_sorted)
        ARRAY_SORT(events, compare_events);
}

static void parse_print(FtraceEvent *event, EventMarks *marks)
{
    Text text = {0};
    Wire wire = wire_of(event_payload(event));
    for (WireField field; wire_next(&wire, &field);)
        if (field.number == FTRACE_PRINT_TEXT)
            text = wire_bytes(&field);
    ARRAY_RESERVE(marks, marks->count + 1);
    AtraceMark *mark = &marks->items[marks->count].mark;
    if (!wire_is_done(&wire) || !atrace_parse_plain(text, mark))
        return;
    if (mark->has_plain_name || mark->type == 'E') {
        event->type = mark->type == 'E' ? EVENT_END : EVENT_BEGIN;
        event->data = mark->name.data;
        event->size = (uint32_t)mark->name.size;
        event->pid = mark->pid;
    } else {
        event->type = EVENT_MARK;
        marks->items[marks->count++].event = event;
    }
}

static void remove_untyped(FtraceEvents *events)
{
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++) {
        events->items[kept] = events->items[i];
        kept += events->items[kept].type != 0 && events->items[kept].type != EVENT_SKIPPED;
    }
    events->count = kept;
}

void events_prepare_full(FtraceEvents *events, const EventChoice *choice, PeriodId period,
                         EventMarks *marks)
{
    enum { PART = 256 };
    if (events->count == 0)
        return;
    marks->count = 0;
    // The types alternate in no order that a branch could predict, so the prints are listed first.
    for (size_t first = 0; first < events->count; first += PART) {
        FtraceEvent *prints[PART];
        size_t count = 0;
        FtraceEvent *end = events->items + MIN(first + PART, events->count);
        for (FtraceEvent *event = events->items + first; event < end; event++) {
            unsigned is_needed =
                choice->is_needed[event->type < FTRACE_TYPE_COUNT ? event->type : 0];
            unsigned unneeded = (event->tid == 0) * (unsigned)EVENT_SKIPPED;
            event->type = (uint16_t)((event->type & -is_needed) | (unneeded & (is_needed - 1)));
            event->period = period;
            prints[count] = event;
            count += event->type == FTRACE_PRINT;
        }
        for (size_t i = 0; i < count; i++)
            parse_print(prints[i], marks);
    }
    for (size_t i = 0; i < marks->count; i++) // they have stopped moving
        marks->items[i].event->data = (const char *)&marks->items[i].mark;
    if (!choice->names_threads) {
        remove_untyped(events);
        return;
    }
    // These two may be the trace's first or last.
    if (events->items->type == EVENT_SKIPPED)
        events->items->type = 0;
    if (ARRAY_LAST(events)->type == EVENT_SKIPPED)
        ARRAY_LAST(events)->type = 0;
}

static uint16_t early_type(uint16_t type)
{
    switch (type) {
    case EVENT_SWITCH:
        return EVENT_EARLY_SWITCH;
    case EVENT_WAKING:
        return EVENT_EARLY_WAKING;
    case FTRACE_SCHED_SWITCH:
        return EVENT_SKIPPED;
    default:
        return 0;
    }
}

void events_apply_window(FtraceEvents *events, FtraceWindow window)
{
    for (FtraceEvent *event = events->items; event < ARRAY_END(events); event++) {
        if (event->ts < window.start_ts)
            event->type = EVENT_SKIPPED;
        else if (event->ts < window.whole_ts)
            event->type = early_type(event->type);
        else if (event->type == EVENT_SKIPPED)
            event->type = 0; // it may be the trace's first
    }
}
