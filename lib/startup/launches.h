// The app launches that system_server's slices tell of.
#ifndef STARTUP_LAUNCHES_H
#define STARTUP_LAUNCHES_H

#include "base/intern.h"
#include "base/map.h"

// In rising order of the work that a launch takes.
typedef enum { LAUNCH_UNKNOWN, LAUNCH_HOT, LAUNCH_WARM, LAUNCH_COLD } LaunchType;

typedef struct {
    int64_t start_ns, end_ns;
    uint32_t package;
    LaunchType type;
    bool is_complete;
    bool is_within_app; // from one of its activities to another, which is no launch
} Launch;

typedef ARRAY(Launch) LaunchList;

// It starts as {0}.
typedef struct {
    Intern packages;
    LaunchList numbered; // Android 13 on
    Map by_number;
    LaunchList named; // older releases; later ones write these too
    bool has_intent;
    int64_t intent_ns;
    ARRAY(int64_t) starts; // every time at which a launch may have started
} Launches;

// Takes any slice. One that never ended has an `end_ns` of INT64_MAX.
void launches_read(Launches *launches, Text name, int64_t ts, int64_t end_ns);

// The launches that completed, in order. It warns of the others, and fails if there are none.
const LaunchList *launches_finish(Launches *launches);

const char *launches_type_name(LaunchType type);
void launches_free(Launches *launches);

#endif
