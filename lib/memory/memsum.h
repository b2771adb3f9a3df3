// The two tables of memsum(1).
#ifndef MEMORY_MEMSUM_H
#define MEMORY_MEMSUM_H

#include "trace/source.h"

#define MEMSUM_COLUMNS "process pid measure first_mib last_mib peak_mib growth_mib"

// The counter that the Android runtime writes, in KiB.
#define JAVA_HEAP_COUNTER "Heap size (KB)"

// What Apple's systems limit: the dirty and the compressed pages, in bytes.
#define FOOTPRINT_COUNTER "mem.footprint"

#define BYTES_PER_MIB (1024.0 * 1024.0)

typedef struct {
    const char *process; // NULL for all
    int64_t every_ns;    // 0 for the whole trace
} MemsumOptions;

// The first, last and peak size of each process's memory.
void memsum_write_sizes(Source *source, MemsumOptions options);

// The garbage collections of each process, by type.
void memsum_write_collections(Source *source, MemsumOptions options);

#endif
