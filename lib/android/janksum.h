// The tables of janksum. The timeline has ANDROID_FRAME_KINDS.
#ifndef ANDROID_JANKSUM_H
#define ANDROID_JANKSUM_H

#include "timeline/timeline.h"

#define JANKSUM_PERCENTILES(of)                                                                    \
    " " of "_p50_ms " of "_p90_ms " of "_p95_ms " of "_p99_ms " of "_max_ms"
#define JANKSUM_COLUMNS                                                                            \
    "process pid frames janky jank_pct missed stuffed" JANKSUM_PERCENTILES("dur")                  \
        JANKSUM_PERCENTILES("cpu") JANKSUM_PERCENTILES("overrun")
#define JANKSUM_FRAME_COLUMNS                                                                      \
    "process pid frame ts dur_ms cpu_ms budget_ms overrun_ms janky jank_type"

// `process` is a PROCESS or NULL, and `every_ns` an interval or 0.
void janksum_write_summary(Timeline *timeline, const char *process, int64_t every_ns);
void janksum_write_frames(Timeline *timeline, const char *process);

#endif
