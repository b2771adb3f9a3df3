// The launches that system_server's slices tell of.
#ifndef ANDROID_LAUNCH_MARKS_H
#define ANDROID_LAUNCH_MARKS_H

#include "android/launch.h"

// It starts as {0}.
typedef struct {
    Launches numbered; // Android 13 on
    Map by_number;
    Launches named;   // older releases; later ones write these too
    bool has_notices; // Android 10 on
    bool has_intent;
    int64_t intent_ts;
} LaunchMarks;

// Takes any slice.
void launch_marks_read(LaunchMarks *marks, Timeline *timeline, Text name, Range range);

// Android 9 and older mark no hot launch, and have neither notices nor numbers.
static inline bool launch_marks_omit_hot(const LaunchMarks *marks)
{
    return !marks->has_notices && marks->numbered.count == 0;
}

// Gives the launches that completed, in order, and frees the rest. Counts the others in *dropped.
Launches launch_marks_finish(LaunchMarks *marks, size_t *dropped);

#endif
