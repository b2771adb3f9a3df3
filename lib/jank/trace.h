// Reads pftrace2tsv's table once, and calls a handler for each frame while the history around it
// is still at hand.
#ifndef JANK_TRACE_H
#define JANK_TRACE_H

#include "base/cli.h"
#include "jank/frames.h"

// One of SurfaceFlinger's own frames.
typedef struct {
    int64_t token, dur_ns, budget_ns;
} JankDisplayFrame;

// It starts as {0}, with the first three set.
typedef struct {
    JankFrameHandler handler;
    void *context;
    bool keeps_history; // without it there are frames, and names, and no more
    JankHistory history;
    int64_t start_ts; // of the trace
    bool has_states, has_slices;
    JankDisplayFrame *display_frames;
} JankTrace;

// Fails if there are no frames.
void jank_trace_read(JankTrace *trace, Words files);

// NULL unless that frame was recorded, and lately.
const JankDisplayFrame *jank_trace_display_frame(const JankTrace *trace, int64_t token);

void jank_trace_free(JankTrace *trace);

#endif
