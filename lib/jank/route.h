// The route of a frame: from the moment it was due to its end, the thread that the others wait for.
#ifndef JANK_ROUTE_H
#define JANK_ROUTE_H

#include "jank/cause.h"
#include "jank/frames.h"

typedef struct {
    JankPhase phase;
    const JankThread *thread; // NULL on the GPU, and where the trace does not show who worked
    JankRange range;
} JankLeg;

typedef struct {
    ARRAY(JankLeg) legs;
    const JankThread *renderer; // NULL if no RenderThread took part
} JankRoute;

// Replaces the route with this frame's legs, which follow each other without a gap.
void jank_route_find(JankRoute *route, const JankHistory *history, const JankFrame *frame);

// The RenderThread that the UI thread's sleep is a wait for, or NULL. `is_marked` tells that a
// slice says so.
const JankThread *jank_route_awaited_renderer(const JankFrame *frame, const JankThread *ui_thread,
                                              JankSpan sleep, bool is_marked);

#endif
