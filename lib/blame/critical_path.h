// Follows a window's critical path, and gives each piece of it a cause.
#ifndef BLAME_CRITICAL_PATH_H
#define BLAME_CRITICAL_PATH_H

#include "blame/wait.h"
#include "blame/window.h"

typedef struct {
    int phase;
    Thread *thread; // NULL where a segment has none
    Range range;
    Cause cause;
    const Walk *walk; // at this piece; NULL where the thread is not looked at
    size_t kept;      // how many of its levels the piece before had too
} PathPiece;

// The pieces follow each other without a gap, from the window's start to its end.
void critical_path_follow(Engine *engine, const Window *window,
                          void (*take)(void *context, const PathPiece *piece), void *context);

#endif
