// What apps and drivers write to the kernel's trace marker, such as "B|1234|inflate".
#ifndef PERFETTO_MODEL_ATRACE_H
#define PERFETTO_MODEL_ATRACE_H

#include "perfetto/order/delivery.h"

typedef struct {
    char type;
    int32_t pid;
    Text name, track;
    int64_t value; // of a counter, or the cookie of an async slice
} Mark;

// A line that is no mark is ignored.
void atrace_apply_text(Trace *trace, int64_t ts, int32_t tid, Text text);

void atrace_apply(Trace *trace, int64_t ts, int32_t tid, const Mark *mark);

#endif
