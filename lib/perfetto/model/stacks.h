// Spells the call stacks of CPU samples, with the symbols of the phone or those added later.
#ifndef PERFETTO_MODEL_STACKS_H
#define PERFETTO_MODEL_STACKS_H

#include "perfetto/order/payloads.h"

// A frame's part of the stack and of its sources: several, if functions were inlined in it.
typedef struct {
    uint32_t functions, sources; // in `texts`
    uint64_t address;
} SpelledFrame;

// It starts as {0}.
typedef struct {
    Intern texts;
    Intern frames;
    Map symbolized; // frames, by binary and address
    Buffer functions, sources;
} Stacks;

// Valid until the next call. All is empty for a stack that the trace lacks.
typedef struct {
    Text functions, sources;
    uint64_t leaf_address;
} SpelledStack;

// The names that a symbolizer appended to the trace.
void stacks_read_symbols(Trace *trace, const Arrival *arrival);

SpelledStack stacks_spell(Trace *trace, PeriodId period, uint64_t callstack_iid);

void stacks_free(Stacks *stacks);

#endif
