// The tables of jankblame. The timeline has ANDROID_BLAME_KINDS.
#ifndef ANDROID_JANKBLAME_H
#define ANDROID_JANKBLAME_H

#include "timeline/timeline.h"

#define JANKBLAME_COLUMNS                                                                          \
    "frame ts pid process jank_type dur_ms budget_ms overrun_ms side phase thread slice slice_ms " \
    "usual_ms state cause culprit explained_pct evidence origin"
#define JANKBLAME_CAUSE_COLUMNS "process cause slice culprit frames overrun_ms"
#define JANKBLAME_SLICE_COLUMNS                                                                    \
    "ts dur phase thread depth slice own_ms running_ms runnable_ms sleeping_ms "                   \
    "uninterruptible_ms slice_ms usual_ms excess_ms cause frame pid process"

// `process` is a PROCESS or NULL, and `every_ns` an interval or 0.
void jankblame_write_frames(Timeline *timeline, const char *process);
void jankblame_write_causes(Timeline *timeline, const char *process, int64_t every_ns);
void jankblame_write_slices(Timeline *timeline, const char *process, int64_t frame);

#endif
