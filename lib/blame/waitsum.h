// The tables of waitsum.
#ifndef BLAME_WAITSUM_H
#define BLAME_WAITSUM_H

#include "blame/engine.h"

#define WAITSUM_COLUMNS "process thread cause culprit method count total_ms max_ms detail"

typedef struct {
    const char *process, *thread; // each may be NULL
    bool is_main_only, lists_each;
    unsigned causes; // from waitsum_causes
} WaitsumOptions;

// From a list such as "binder,lock". NULL gives all.
unsigned waitsum_causes(const char *list);

void waitsum_write(Engine *engine, WaitsumOptions options);

#endif
