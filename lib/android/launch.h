// One launch of an app.
#ifndef ANDROID_LAUNCH_H
#define ANDROID_LAUNCH_H

#include "android/frame.h"

#define LAUNCH_NEVER INT64_MAX

// In rising order of the work that a launch takes.
typedef enum { LAUNCH_UNKNOWN, LAUNCH_HOT, LAUNCH_WARM, LAUNCH_COLD } LaunchType;

typedef struct {
    Range range; // as system_server marks it
    Text package;
    LaunchType type;
    bool is_complete;
    bool is_within_app; // from one of its activities to another, which is no launch
    bool is_unmarked;   // it starts at activityResume, and ends with its first frame
    Process *process;   // NULL if none was found
    // Each of these may be LAUNCH_NEVER.
    int64_t limit_ts;  // when its package was launched again
    int64_t report_ts; // of reportFullyDrawn
    int64_t initial_ts, full_ts;
    Frame initial_frame, full_frame; // which end at those times
} Launch;

typedef ARRAY(Launch) Launches;

static inline const char *launch_type_name(LaunchType type)
{
    return (const char *const[]){"", "hot", "warm", "cold"}[type];
}

#endif
