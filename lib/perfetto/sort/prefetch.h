// The bundles of ftrace events in the order of time, read and decoded ahead on another core.
#ifndef PERFETTO_SORT_PREFETCH_H
#define PERFETTO_SORT_PREFETCH_H

#include "base/thread_pool.h"
#include "ftrace/atrace.h"
#include "ftrace/kernel.h"
#include "perfetto/sort/bundle_queue.h"
#include "trace/kinds.h"

// The type of a print event whose `mark` is a position in its bundle's `marks`.
enum { PREFETCH_PARSED_MARK = FTRACE_TYPE_COUNT };

typedef struct OpenBundle {
    const BundleQueue *bundles;
    const bool *is_needed;
    Interned *interned;
    FtraceWindow window;
    BundleEntry entry;
    int64_t due_ts;
    Buffer bytes;
    BundleEvents events; // on the trace's clock, and in order
    ARRAY(AtraceMark) marks;
    bool is_whole;

    // These are for the second pass to fill in.
    ARRAY(Name) comms;

    int runs_left;

    struct OpenBundle *next_spare;
} OpenBundle;

typedef struct {
    BundleQueue *bundles;
    Interned *interned;
    ThreadPool *pool;
    size_t size_ahead;
    OpenBundle *spare;
    bool is_needed[FTRACE_TYPE_COUNT];
    bool has_switched[MAX_CPUS];
} Prefetch;

Prefetch prefetch_make(BundleQueue *bundles, Interned *interned);

// NULL after the last.
OpenBundle *prefetch_take(Prefetch *prefetch);

void prefetch_release(Prefetch *prefetch, OpenBundle *bundle);

// Every bundle has been taken and given back by then.
void prefetch_free(Prefetch *prefetch);

#endif
