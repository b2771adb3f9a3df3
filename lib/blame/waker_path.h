// Finds a critical path from its end, where no slice shows the threads' turns: a thread that slept
// outside any slice had nothing to do, so the path goes back through the thread that woke it.
#ifndef BLAME_WAKER_PATH_H
#define BLAME_WAKER_PATH_H

#include "blame/engine.h"
#include "blame/window.h"

typedef struct {
    Thread *thread; // at the end of the range
    Range range;
    int phase, other_phase; // of that thread, and of the others
    bool stays_in_process;
} WakerSearch;

// Adds segments for the whole range to the path. Returns when its work began: the time from which
// the path is most busy, beyond its sleeps outside any slice that it could not go past.
int64_t waker_path_add(Window *window, Timeline *timeline, WakerSearch search);

#endif
