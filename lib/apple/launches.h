// The launches in the table life-cycle-period.
#ifndef APPLE_LAUNCHES_H
#define APPLE_LAUNCHES_H

#include "apple/recording.h"

typedef struct {
    Range range;
    Text phase;
    bool is_gap; // between two others, where no row covers the time
} LaunchPeriod;

typedef struct {
    AppleProcess process;
    int64_t ts;
    int64_t frame_ts, foreground_ts; // ROW_NONE if it did not get there
    ARRAY(LaunchPeriod) periods;     // they follow one another, from `ts` to `frame_ts`
    bool is_cold;                    // its process started
} AppleLaunch;

typedef ARRAY(AppleLaunch) AppleLaunches;

// Those of the chosen processes, in order. It fails if there is none.
AppleLaunches apple_launches_read(AppleRecording *recording, const char *process);

void apple_launches_free(AppleLaunches *launches);

static inline const char *apple_launch_type(const AppleLaunch *launch)
{
    return launch->is_cold ? "cold" : "";
}

#endif
