// GPU counters. A row's value holds from its time until the counter's next row.
#ifndef PERFETTO_PACKETS_GPU_H
#define PERFETTO_PACKETS_GPU_H

#include "perfetto/packets/context.h"

typedef struct {
    Name name, unit, id;
    bool looks_forward; // most values tell of the time since the sample before
} GpuSpec;

// It starts with its pointers set, and the rest 0.
typedef struct {
    Storage *storage;
    Buffer scratch;

    ARRAY(GpuSpec) specs;
    Map by_id;              // places in `specs`, by scope and counter
    Map scopes;             // the interned descriptions that are read
    ARRAY(RowId) last_rows; // by series
} GpuParser;

void gpu_tokenize(GpuParser *parser, const Token *token);
void gpu_parse(GpuParser *parser, const SortedPacket *packet);
void gpu_free(GpuParser *gpu);

#endif
