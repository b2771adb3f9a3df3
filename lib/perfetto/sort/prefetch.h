// The bundles of ftrace events in the order of time, read and decoded ahead on other cores.
#ifndef PERFETTO_SORT_PREFETCH_H
#define PERFETTO_SORT_PREFETCH_H

#include "base/thread_pool.h"
#include "perfetto/sort/events.h"

typedef struct OpenBundle {
    const BundleQueue *bundles;
    const EventChoice *choice;
    FtraceWindow window;
    BundleEntry entry;
    int64_t due_ts;
    Buffer bytes;
    BundleEvents events; // on the trace's clock, and in order
    EventMarks marks;
    bool is_whole;
    int runs_left; // for the merge
    struct OpenBundle *next_spare;
} OpenBundle;

typedef struct {
    BundleQueue *bundles;
    Interned *interned;
    ThreadPool *pool;
    size_t size_ahead, most_ahead; // in bytes, and in bundles
    OpenBundle *spare;
    ARRAY(BundleEvents) spare_events;
    EventChoice choice;
    bool has_switched[MAX_CPUS];
} Prefetch;

Prefetch prefetch_make(BundleQueue *bundles, Interned *interned, int threads);

// NULL after the last.
OpenBundle *prefetch_take(Prefetch *prefetch);

// A bundle goes back in two steps: its events once they are copied, and the rest once nothing
// points to its bytes and marks.
void prefetch_release_events(Prefetch *prefetch, OpenBundle *bundle);
void prefetch_release(Prefetch *prefetch, OpenBundle *bundle);

// Every bundle has been taken and given back by then.
void prefetch_free(Prefetch *prefetch);

#endif
