// The cause of a hang or a hitch, from what its thread did.
#ifndef APPLE_FINDING_H
#define APPLE_FINDING_H

#include "apple/activity.h"

typedef struct {
    Cause cause;
    double explained_pct; // NAN if it is not known
    Hotspot hotspot;      // its function is the culprit
} ThreadFinding;

// Where the thread ran, or else where it was blocked. Only a profile of waiting threads shows that.
Hotspot finding_hotspot(const ThreadActivity *activity, Cause cause);

// What fills most of `needed_ns`, the time for which the thread is known not to have been idle.
ThreadFinding finding_reach(const ThreadActivity *activity, int64_t needed_ns);

// Appends what the thread did, as the start of a sentence.
void finding_say(Buffer *out, const ThreadActivity *activity, const ThreadFinding *finding);

#endif
