// Gives the events of a text trace the fields that they have in protobuf, and applies them.
#ifndef SYSTRACE_EVENTS_H
#define SYSTRACE_EVENTS_H

#include "ftrace/parser.h"
#include "systrace/line.h"

// sched_wakeup comes a little after sched_waking, and stands in for it unless `has_wakings`.
void text_event_parse(FtraceParser *parser, const FtraceLine *line, bool has_wakings);

#endif
