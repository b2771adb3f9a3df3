// The counter rows that several sources give.
#ifndef STORAGE_COUNTERS_H
#define STORAGE_COUNTERS_H

#include "storage/storage.h"

typedef enum {
    COUNTER_CPU_FREQUENCY,
    COUNTER_CPU_IDLE,
    COUNTER_CPU_MAX,
    COUNTER_CPU_MIN
} CpuCounter;

// Its name is `prefix`, `name` and `suffix`. What is 0 or NULL is absent.
typedef struct {
    const char *prefix;
    Text name;
    const char *suffix, *unit;
    ProcessId process;
    ThreadId thread;
} CounterName;

bool counters_takes(const Storage *storage, Text name);

void counters_add(Storage *storage, CounterName counter, int64_t ts, int64_t value);
void counters_add_of_cpu(Storage *storage, CpuCounter counter, uint32_t cpu, int64_t ts,
                         uint32_t value);

// Pid 0 is the whole device.
void counters_add_gpu_memory(Storage *storage, int32_t pid, int64_t ts, int64_t bytes);

#endif
