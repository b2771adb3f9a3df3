// Finds hangs: runs in which an app's main thread never went back to wait for messages.
#ifndef ANDROID_HANGS_H
#define ANDROID_HANGS_H

#include "android/anrs.h"
#include "blame/engine.h"

typedef struct {
    Range range;
    Thread *thread; // NULL for an ANR of a process that the trace has no rows of
    bool is_open;   // it still went on when the trace ended
    bool is_anr;
    bool is_timeout; // no run was found for the ANR, so this is the time before it
    Anr anr;
} Hang;

typedef ARRAY(Hang) Hangs;

// In the order of time. `process` is a PROCESS, or NULL for all apps. The caller frees the items.
Hangs hangs_find(Engine *engine, const char *process, int64_t least_ns);

#endif
