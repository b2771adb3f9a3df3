// The state of the kernel's events, whether they come from a protobuf trace or from text.
#ifndef FTRACE_PARSER_H
#define FTRACE_PARSER_H

#include "base/wire.h"
#include "ftrace/binder.h"
#include "ftrace/sched.h"

// The rows that the kernel's events give.
#define FTRACE_GIVES (ONLY(SCHED) | ONLY(STATE) | ONLY(SLICE) | ONLY(COUNTER))

// The kinds that need the names of threads, those of processes, and the kernel's events at all.
#define THREAD_KINDS (ONLY(THREAD) | ONLY(SCHED) | ONLY(STATE) | ONLY(SLICE) | ONLY(SAMPLE))
#define PROCESS_KINDS (THREAD_KINDS | ONLY(PROCESS) | ONLY(COUNTER) | ONLY(FRAME) | ONLY(ALLOC))
#define FTRACE_KINDS (PROCESS_KINDS | ONLY(CPU))

typedef struct {
    Storage *storage;
    SliceTracker slices;
    SchedTracker sched;
    BinderTracker binder;
    Map address_spaces; // threads by mm_id
    Map sessions;       // those that have had an event
    Buffer scratch;
} FtraceParser;

// Makes it where it lies, since its parts point to each other.
void ftrace_parser_init(FtraceParser *parser, Storage *storage);

// What was open at the end of one recording does not close in the next.
void ftrace_enter_session(FtraceParser *parser, uint32_t session);

void ftrace_parser_free(FtraceParser *parser);

#endif
