// Follows a wait to its end: through the thread that was waited for, to what that waited for.
#ifndef BLAME_CHAIN_H
#define BLAME_CHAIN_H

#include "blame/breakdown.h"

// A chain says that it was cut where it has more hops.
enum { CHAIN_MAX_HOPS = 8 };
#define CHAIN_CUT "(cut after 8 hops)"

// It ends with this at a thread that it has passed.
#define CHAIN_CIRCLE "(a circle of waits)"

// Appends a cell such as "IWindowSession.relayout in system_server > lock held by android.anim
// (WindowManagerService.addWindow) > running" for the share's longest piece. Each hop is where
// most of the time of the one before went. What is no wait gets nothing.
void chain_append(Buffer *out, Engine *engine, const Share *share);

#endif
