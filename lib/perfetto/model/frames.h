// SurfaceFlinger's frame timeline: when each frame was expected, and what became of it.
#ifndef PERFETTO_MODEL_FRAMES_H
#define PERFETTO_MODEL_FRAMES_H

#include "perfetto/model/slots.h"
#include "perfetto/order/delivery.h"
#include "perfetto/table/rows.h"

// It starts as {0}.
typedef struct {
    Slots cookies;
    ARRAY(RowId) open;
    Map expected, expected_earlier; // sets of a process and a token
} Frames;

void frames_apply(Trace *trace, const Delivery *delivery);
void frames_free(Frames *frames);

#endif
