// The frames that Instruments found late, from the table hitches or hitches-summary.
#ifndef APPLE_HITCHES_H
#define APPLE_HITCHES_H

#include "apple/recording.h"

typedef struct {
    Range range;      // from when the frame was due on the display until it was there
    int64_t begin_ts; // of the work on the frame, or ROW_NONE
    int64_t swap_id, refresh_ns;
    AppleProcess process;
    Text narrative; // the cause that Instruments suspects
    bool is_system;
} Hitch;

typedef struct {
    ARRAY(Hitch) list;      // in the order of time
    ARRAY(Range) lifetimes; // of all frames, late or not
    bool has_lifetimes;
} Hitches;

// Those of the chosen processes, each once. A table that names no process is taken whole.
Hitches hitches_read(AppleRecording *recording, const char *process);

// The refreshes at which the viewer saw the frame before.
static inline int64_t hitch_skipped(const Hitch *hitch)
{
    return MAX((range_ns(hitch->range) + hitch->refresh_ns / 2) / hitch->refresh_ns, 1);
}

void hitches_free(Hitches *hitches);

#endif
