// Splits the measured energy of the CPU rails among the threads that ran.
#ifndef POWER_RAILBLAME_H
#define POWER_RAILBLAME_H

#include "power/cpu_rails.h"
#include "trace/source.h"

#define RAILBLAME_COLUMNS "process pid cpu_ms energy_mj avg_mw share_pct"
#define RAILBLAME_GROUPS "process|thread|package"

typedef enum { RAILBLAME_PROCESS, RAILBLAME_THREAD, RAILBLAME_PACKAGE } RailblameGroup;

typedef struct {
    RailblameGroup group;
    int64_t every_ns; // 0 for one interval
    CpuRails rails;   // railblame_run frees it; {0} matches by labels alone
} RailblameOptions;

void railblame_run(Source *source, RailblameOptions options);

#endif
