// slicesum: the count and times of each slice name, by process and thread.
#ifndef TIMELINE_SLICESUM_H
#define TIMELINE_SLICESUM_H

#include "timeline/load.h"

#define SLICESUM_COLUMNS                                                                           \
    "process thread slice count total_ms self_ms p50_ms p90_ms max_ms running_ms runnable_ms "     \
    "sleeping_ms uninterruptible_ms"

typedef struct {
    const char *process, *thread, *slice; // each may be NULL
    bool is_exact;                        // names are not folded
} SlicesumOptions;

#define SLICESUM_REQUEST                                                                           \
    ((TimelineRequest){.kinds = ONLY(SLICE) | ONLY(STATE),                                         \
                       .columns = "name dur",                                                      \
                       .only_kind = KIND_SLICE,                                                    \
                       .skips_turns = true})

void slicesum_write(Timeline *timeline, SlicesumOptions options);

#endif
