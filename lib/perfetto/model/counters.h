// The counter rows that several sources give.
#ifndef PERFETTO_MODEL_COUNTERS_H
#define PERFETTO_MODEL_COUNTERS_H

#include "perfetto/model/tasks.h"
#include "perfetto/order/delivery.h"
#include "perfetto/table/series.h"

// It starts as {0}.
typedef struct {
    Map of_cpus;        // series by CpuCounter and CPU, since these have most of the rows
    Map address_spaces; // threads by mm_id
} Counters;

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
} Counter;

void counters_add(Trace *trace, Counter counter, int64_t ts, int64_t value);
void counters_add_of_cpu(Trace *trace, CpuCounter counter, uint32_t cpu, int64_t ts,
                         uint32_t value);

void counters_free(Counters *counters);

#endif
