// A line of ftrace's text: "  my task-12  (   10) [003] d..2  51.000123: cpu_idle: state=1 ..."
#ifndef SYSTRACE_LINE_H
#define SYSTRACE_LINE_H

#include <stdint.h>

#include "base/text.h"

typedef struct {
    Text task, event, body;
    int32_t tid, tgid; // the second is 0 if it is not known
    uint32_t cpu;
    int64_t ts;
    char irq; // '0' or '1', or 0 for a line with no flags
} FtraceLine;

bool ftrace_line_parse(Text text, FtraceLine *line);

#endif
