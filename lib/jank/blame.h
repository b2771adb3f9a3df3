// Judges the late frames of a trace, in the order of their starts. Each waits a little, since the
// healthy frames that come after it are its neighbours too.
#ifndef JANK_BLAME_H
#define JANK_BLAME_H

#include "jank/verdict.h"

typedef struct {
    const char *process; // NULL for all
    int64_t only_frame;  // JANK_NO_TOKEN, or a frame to hand over with its calls, late or not
    // The verdict is NULL for a frame that was in time. All is valid only during the call.
    void (*handler)(void *context, const JankCase *late, const JankVerdict *verdict,
                    JankBaseline baseline);
    void *context;
} JankBlameOptions;

void jank_blame_frames(Words files, JankBlameOptions options);

#endif
