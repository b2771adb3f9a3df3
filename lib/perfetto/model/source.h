// Where kernel events come from: one CPU, in one recording.
#ifndef PERFETTO_MODEL_SOURCE_H
#define PERFETTO_MODEL_SOURCE_H

#include "perfetto/order/interned.h"
#include "perfetto/table/names.h"

// The kernel's buffers hold events from before a recording, and a ring buffer loses each CPU's
// start at another time. So rows begin only once every CPU has data.
typedef struct {
    int64_t start_ts; // earlier events are ignored
    int64_t whole_ts; // earlier events give no rows
} Window;

typedef struct {
    uint32_t cpu;
    PeriodId period;
    const Name *comms; // of compact events
    Window window;
} FtraceSource;

#endif
