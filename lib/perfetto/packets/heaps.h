// heapprofd's dumps, as alloc rows. A dump has each call stack's bytes so far, and a row has what
// changed since the dump before, so that rows can be summed over any range.
#ifndef PERFETTO_PACKETS_HEAPS_H
#define PERFETTO_PACKETS_HEAPS_H

#include "base/keyed.h"
#include "perfetto/packets/stacks.h"

typedef struct {
    struct {
        uint64_t callstack_iid;
        uint32_t session, heap;
        uint64_t process;
    } key;
    int64_t bytes;
} HeapTotal;

// It starts as {.storage = storage}.
typedef struct {
    Storage *storage;
    KEYED(HeapTotal) totals;
} HeapParser;

void heaps_tokenize(const Token *token);
void heaps_parse(HeapParser *heaps, StackParser *stacks, const SortedPacket *packet);
void heaps_free(HeapParser *heaps);

#endif
