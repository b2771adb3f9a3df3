// The tables of janksum. The timeline has ANDROID_FRAME_KINDS and thread states, which show
// when a thread that draws by itself was idle.
#ifndef ANDROID_JANKSUM_H
#define ANDROID_JANKSUM_H

#include "timeline/timeline.h"

#define JANKSUM_PERCENTILES(of)                                                                    \
    " " of "_p50_ms " of "_p90_ms " of "_p95_ms " of "_p99_ms " of "_max_ms"
#define JANKSUM_HITCH_COLUMNS " skipped hitch_ms_per_s"
#define JANKSUM_COLUMNS JANKSUM_FIRST_COLUMNS JANKSUM_HITCH_COLUMNS
#define JANKSUM_FIRST_COLUMNS                                                                      \
    "process pid frames janky jank_pct missed stuffed" JANKSUM_PERCENTILES("dur")                  \
        JANKSUM_PERCENTILES("cpu") JANKSUM_PERCENTILES("overrun")
#define JANKSUM_FRAME_COLUMNS                                                                      \
    "process pid frame ts dur_ms cpu_ms budget_ms overrun_ms janky jank_type skipped"

typedef struct {
    const char *process; // a PROCESS, or NULL
    int64_t every_ns;    // an interval, or 0
    int64_t duration_ns; // of the run, or 0 for that of the trace
} JanksumOptions;

void janksum_write_summary(Timeline *timeline, JanksumOptions options);
void janksum_write_frames(Timeline *timeline, JanksumOptions options);

#endif
