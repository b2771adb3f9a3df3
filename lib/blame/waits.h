// Finds the waits that have a known kind: binder calls, locks, garbage collection and the disk.
// One that a slice marks lasts as long as that slice, and any other as long as its state.
#ifndef BLAME_WAITS_H
#define BLAME_WAITS_H

#include "blame/breakdown.h"

typedef struct {
    Share share;      // its thread, range, cause and culprit
    bool is_open;     // it still went on when the trace ended
    int64_t inner_ns; // the part that is in other waits, as when a server calls back
} Wait;

typedef struct {
    const bool *is_chosen; // by thread
    void (*handler)(void *context, const Wait *wait);
    void *context;
    unsigned causes; // a bit for each Cause
} WaitSearch;

// Fails unless the trace can show a wait of some kind.
void waits_require_data(const Timeline *timeline);

// In the order of their starts. Warns of what the trace cannot show.
void waits_find(Engine *engine, WaitSearch search);

#endif
