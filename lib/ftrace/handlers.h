// Which handler takes each kernel event, and for which kinds of row.
#ifndef FTRACE_HANDLERS_H
#define FTRACE_HANDLERS_H

#include "ftrace/kernel.h"

bool ftrace_is_needed(const Storage *storage, FtraceType type);

void ftrace_handle(FtraceParser *parser, const KernelEvent *event);

#endif
