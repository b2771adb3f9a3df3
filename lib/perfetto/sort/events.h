// Prepares the events of a bundle, so that the core that replays them has little left to do.
#ifndef PERFETTO_SORT_EVENTS_H
#define PERFETTO_SORT_EVENTS_H

#include "ftrace/atrace.h"
#include "ftrace/kernel.h"
#include "perfetto/sort/bundle_queue.h"

// More types of an FtraceEvent. One of type 0 only shows that its thread exists at its time.
enum {
    EVENT_BEGIN = EVENT_FIRST_FREE_TYPE, // a mark with a `pid`, and a plain name as its payload
    EVENT_END,                           // a mark with a `pid`
    EVENT_MARK,                          // its `data` is an AtraceMark
    EVENT_EARLY_SWITCH,                  // from before every CPU has data
    EVENT_EARLY_WAKING,
    EVENT_SKIPPED, // it is not replayed, but decides which queue wins the next tie
    EVENT_PACKET,  // see merge.h
    EVENT_SESSION, // the events that follow are of the session in its `size`
};

typedef struct {
    bool is_needed[FTRACE_TYPE_COUNT];
    bool names_threads; // so every event counts, since it shows that its thread exists
} EventChoice;

typedef struct {
    AtraceMark mark;
    FtraceEvent *event;
} EventMark;

typedef ARRAY(EventMark) EventMarks;

EventChoice events_choose(const Storage *storage);

// Keeps the events that the entry stands for, on the trace's clock and in order.
void events_place_in_time(FtraceEvents *events, const BundleEntry *entry);

// Takes their type from the full events that are not needed, and parses the marks.
void events_prepare_full(FtraceEvents *events, const EventChoice *choice, PeriodId period,
                         EventMarks *marks);

// For a bundle that has events from before the window.
void events_apply_window(FtraceEvents *events, FtraceWindow window);

#endif
