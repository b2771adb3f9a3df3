// Which rails feed which CPUs: by the rails' labels and the CPUs' clusters, or as the user says.
#ifndef POWER_CPU_RAILS_H
#define POWER_CPU_RAILS_H

#include <stdint.h>

#include "base/cli.h"
#include "tsv/selector.h"

enum { CPU_RAILS_MAX_CPUS = 1024, MAX_CPU_RAILS = 64, NO_CLUSTER = -1 };

typedef struct {
    uint64_t bits[CPU_RAILS_MAX_CPUS / 64];
} CpuSet;

// One --rail RAIL=CPUS.
typedef struct {
    char *pattern;
    Selector selector;
    CpuSet cpus;
} RailChoice;

typedef struct {
    ARRAY(RailChoice) choices;
    CpuSet clusters[3]; // from the smallest cores
    int64_t cluster_count;
    bool has_mid, has_big;
} CpuRails;

static inline bool cpu_rails_has(const CpuSet *cpus, size_t cpu)
{
    return cpus->bits[cpu / 64] >> (cpu % 64) & 1;
}

// A choice that cannot be read is bad usage.
CpuRails cpu_rails_make(Words choices);

void cpu_rails_set_cluster(CpuRails *rails, size_t cpu, int64_t cluster);

typedef enum { RAIL_OTHER, RAIL_MATCHED, RAIL_UNMATCHED } RailMatch;

// Whether it is a CPU rail, and if so whether `cpus` could be found. Ask once for each rail.
RailMatch cpu_rails_match(CpuRails *rails, Text name, Text label, CpuSet *cpus);

// Fails if a choice named no rail.
void cpu_rails_check_choices(const CpuRails *rails);

_Noreturn void cpu_rails_fail_unmatched(const CpuRails *rails, Text name);
void cpu_rails_free(CpuRails *rails);

#endif
