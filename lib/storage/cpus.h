// The CPUs, and their clusters: from cpu_info, or else from how their frequencies move.
#ifndef STORAGE_CPUS_H
#define STORAGE_CPUS_H

#include <stdint.h>

#include "base/memory.h"

enum { MAX_CPUS = 1024, CPU_NO_CLUSTER = -1 };

typedef struct {
    uint32_t capacity, max_khz; // 0 if not known
    int cluster;                // 0 has the slowest
    uint32_t khz, top_khz;
    int64_t changed_ts;
    uint64_t changes, shared_changes; // those that the CPU before it made too
} TrackedCpu;

// By number. It starts as {0}.
typedef ARRAY(TrackedCpu) Cpus;

// That CPU exists, and so do those before it.
void cpus_note(Cpus *cpus, uint32_t cpu);

void cpus_note_frequency(Cpus *cpus, uint32_t number, int64_t ts, uint32_t khz);

// Sets every `cluster`, and `max_khz` where cpu_info did not.
void cpus_find_clusters(Cpus *cpus);

void cpus_free(Cpus *cpus);

#endif
