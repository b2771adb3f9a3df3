// What a thread did in some spans of time, going by the run's time-profile and thread-state.
// Each of those is read once, whatever the number of spans.
#ifndef APPLE_ACTIVITY_H
#define APPLE_ACTIVITY_H

#include "apple/hotspots.h"
#include "blame/cause.h"

typedef struct {
    AppleProcess process; // if it is not known, it becomes the one that the tables have
    int64_t tid;          // ROW_NONE for the main thread, until that is found
    Text thread;
    int64_t total_ns; // of its spans
    // activities_measure fills in the rest. The causes are compute, contention, sleep and unknown.
    int64_t ns[CAUSE_BOOKED_COUNT];
    bool lacks_data; // no table follows its thread
    Hotspot running, waiting;
} ThreadActivity;

typedef struct {
    Range range;
    int64_t latest_end; // of this span and those that start before it
    uint32_t activity;
} ActivitySpan;

// It starts as {0}.
typedef struct {
    ARRAY(ThreadActivity) list;
    ARRAY(ActivitySpan) spans;
    AppleProcess app; // the one that activities_measure found for those without a process
} Activities;

// Returns its position in the list.
uint32_t activities_add(Activities *activities, AppleProcess process, int64_t tid, Text thread);

// The spans of one activity do not overlap.
void activities_add_span(Activities *activities, uint32_t activity, Range range);

// `process` is a PROCESS or NULL, for the activities that have none.
void activities_measure(Activities *activities, AppleRecording *recording, const char *process);

static inline bool activity_is_unknown(const ThreadActivity *activity)
{
    return activity->ns[CAUSE_UNKNOWN] * 2 >= activity->total_ns;
}

void activities_warn_of_unknown(const Activities *activities);
void activities_free(Activities *activities);

#endif
