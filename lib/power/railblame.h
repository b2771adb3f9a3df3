// Splits the measured energy of the CPU rails among the threads that ran.
#ifndef POWER_RAILBLAME_H
#define POWER_RAILBLAME_H

#include "power/cpu_rails.h"
#include "power/shares.h"
#include "trace/source.h"

#define RAILBLAME_GROUPS "process|thread|package"

typedef struct {
    RailblameGroup group;
    const char *slice; // NULL for the whole trace
    int64_t every_ns;  // 0 for one interval
    CpuRails rails;    // railblame_run frees it; {0} matches by labels alone
} RailblameOptions;

void railblame_run(Source *source, RailblameOptions options);

#endif
