// Gives the events of a text trace the fields that they have in protobuf, and applies them.
#ifndef SYSTRACE_EVENTS_H
#define SYSTRACE_EVENTS_H

#include "ftrace/parser.h"
#include "systrace/line.h"

// What a line says before its body, in a form that can wait for its turn.
typedef struct {
    uint32_t cpu;
    int32_t tid, tgid;
    Name task;
    uint8_t format;
    bool has_task;
    char irq, unused;
} TextEvent;

// `body` is the part of the line that has to be kept with it, which may be nothing.
TextEvent text_event_make(Storage *storage, const FtraceLine *line, Text *body);

// sched_wakeup comes a little after sched_waking, and stands in for it unless `has_wakings`.
void text_event_parse(FtraceParser *parser, const TextEvent *text, int64_t ts, Text body,
                      bool has_wakings);

#endif
