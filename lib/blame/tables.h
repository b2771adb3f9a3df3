// The columns and options of the tables that are the same on both platforms.
#ifndef BLAME_TABLES_H
#define BLAME_TABLES_H

#include "blame/evidence.h"
#include "blame/rows.h"

#define STARTSUM_COLUMNS "package type ttid_ms ttfd_ms ts pid"

#define STARTBLAME_COLUMNS "package type phase " BLAME_COLUMNS " ts pid"

typedef struct {
    const char *process; // a PROCESS, or NULL
    bool to_full_display;
    BlameGrouping grouping;
} StartblameOptions;

#define HANGBLAME_COLUMNS "ts dur_ms process thread type " EVIDENCE_COLUMNS " tid slice_ts"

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

#define JANKBLAME_COLUMNS                                                                          \
    "frame ts pid process jank_type dur_ms budget_ms overrun_ms side phase thread slice slice_ms " \
    "usual_ms state cause culprit explained_pct evidence origin visible detail tid slice_ts"
#define JANKBLAME_CAUSE_COLUMNS "process cause slice culprit frames overrun_ms"
#define JANKBLAME_BREAKDOWN_COLUMNS "process frames phase " BLAME_COLUMNS " ms_per_frame"
#define JANKBLAME_SLICE_COLUMNS                                                                    \
    "ts dur phase thread depth slice own_ms running_ms runnable_ms sleeping_ms "                   \
    "uninterruptible_ms slice_ms usual_ms excess_ms cause frame pid process"

typedef struct {
    const char *process;  // a PROCESS, or NULL
    bool is_visible_only; // only the frames that cost the viewer a refresh
    int64_t every_ns;     // of the causes: an interval, or 0
    int64_t frame;        // of the slices: whose
    int64_t over_ns;      // of the slices: the least duration
} JankblameOptions;

#endif
