// The tables of jankblame. The timeline has ANDROID_BLAME_KINDS.
#ifndef ANDROID_JANKBLAME_H
#define ANDROID_JANKBLAME_H

#include "timeline/timeline.h"

#define JANKBLAME_COLUMNS                                                                          \
    "frame ts pid process jank_type dur_ms budget_ms overrun_ms side phase thread slice slice_ms " \
    "usual_ms state cause culprit explained_pct evidence origin visible detail tid slice_ts"
#define JANKBLAME_CAUSE_COLUMNS "process cause slice culprit frames overrun_ms"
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

void jankblame_write_frames(Timeline *timeline, JankblameOptions options);
void jankblame_write_causes(Timeline *timeline, JankblameOptions options);
void jankblame_write_slices(Timeline *timeline, JankblameOptions options);

// The breakdown of all frames, late or not.
void jankblame_write_breakdown(Timeline *timeline, JankblameOptions options);

#endif
