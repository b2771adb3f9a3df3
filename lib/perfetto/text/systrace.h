// The first pass over a text trace: bare ftrace text, the output of atrace, or systrace's page.
#ifndef PERFETTO_TEXT_SYSTRACE_H
#define PERFETTO_TEXT_SYSTRACE_H

#include "base/input.h"
#include "perfetto/order/delivery.h"

void systrace_read(Trace *trace, Input *input);

#endif
