// Gives the events of a text trace the fields that they have in protobuf, and applies them.
#ifndef PERFETTO_TEXT_EVENTS_H
#define PERFETTO_TEXT_EVENTS_H

#include "perfetto/order/delivery.h"

// The payload is a line that ftrace_line_parse takes.
void text_event_apply(Trace *trace, const Delivery *delivery);

#endif
