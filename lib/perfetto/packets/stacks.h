// Spells the call stacks of CPU samples and allocations, with the symbols of the phone or those
// added later.
#ifndef PERFETTO_PACKETS_STACKS_H
#define PERFETTO_PACKETS_STACKS_H

#include "perfetto/packets/context.h"

// A frame's part of the stack and of its sources: several, if functions were inlined in it.
typedef struct {
    uint32_t functions, sources; // in `texts`
    uint64_t address;
} SpelledFrame;

// It starts with its pointers set, and the rest 0.
typedef struct {
    Storage *storage;

    Intern texts;
    Intern frames;
    Map symbolized; // frames, by binary and address
    Buffer functions, sources;
} StackParser;

// Valid until the next call. All is empty for a stack that the trace lacks.
typedef struct {
    Text functions, sources;
    uint64_t leaf_address;
} SpelledStack;

// The names that a symbolizer appended to the trace.
void stacks_tokenize_symbols(StackParser *stacks, const Token *token);

SpelledStack stacks_spell(StackParser *stacks, const SortedPacket *packet, uint64_t callstack_iid);

void stacks_free(StackParser *stacks);

#endif
