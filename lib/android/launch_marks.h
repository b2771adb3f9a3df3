// The launches that system_server's slices tell of.
#ifndef ANDROID_LAUNCH_MARKS_H
#define ANDROID_LAUNCH_MARKS_H

#include "android/launch.h"

// It starts as {0}.
typedef struct {
    Launches numbered; // Android 13 on
    Map by_number;
    Launches named; // older releases; later ones write these too
    bool has_intent;
    int64_t intent_ts;
} LaunchMarks;

// Takes any slice.
void launch_marks_read(LaunchMarks *marks, Timeline *timeline, Text name, Range range);

// Gives the launches that completed, in order, and frees the rest. Counts the others in *dropped.
Launches launch_marks_finish(LaunchMarks *marks, size_t *dropped);

#endif
