// The backlog's bundles in the order of time, read and decoded ahead on another core.
#ifndef PERFETTO_ORDER_SUPPLY_H
#define PERFETTO_ORDER_SUPPLY_H

#include "base/crew.h"
#include "perfetto/model/source.h"
#include "perfetto/order/backlog.h"
#include "perfetto/table/layout.h"

typedef struct OpenBundle {
    const Backlog *backlog;
    Kinds needed;
    BundleEntry entry;
    int64_t due_ts;
    Buffer bytes;
    BundleEvents events; // on the trace's clock, and in order
    bool is_whole;

    // These are for the lanes to fill in.
    ARRAY(Name) comms;
    FtraceSource source;
    int runs_left;

    struct OpenBundle *next_spare;
} OpenBundle;

typedef struct {
    Backlog *backlog;
    Kinds needed;
    Crew *crew;
    size_t size_ahead;
    OpenBundle *spare;
} Supply;

Supply supply_make(Backlog *backlog, Kinds needed, int threads);

// NULL after the last.
OpenBundle *supply_take(Supply *supply);

void supply_give_back(Supply *supply, OpenBundle *bundle);

// Every bundle has been taken and given back by then.
void supply_free(Supply *supply);

#endif
