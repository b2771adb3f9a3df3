// Reads pftrace2tsv's table once, and calls a handler for each frame while the history around it
// is still at hand.
#ifndef JANK_TRACE_H
#define JANK_TRACE_H

#include "base/cli.h"
#include "jank/display.h"
#include "jank/frames.h"

// It starts as {0}, with the first three set.
typedef struct {
    JankFrameHandler handler;
    void *context;
    bool keeps_history; // without it there are frames, and names, and no more
    JankHistory history;
    JankDisplays displays;
    int64_t start_ts; // of the trace or, without its meta rows, of the first row used
    bool has_states, has_slices, has_timeline;
} JankTrace;

// Fails if there are no frames.
void jank_trace_read(JankTrace *trace, Words files);

void jank_trace_free(JankTrace *trace);

#endif
