// The causes that time is booked under.
#ifndef BLAME_CAUSE_H
#define BLAME_CAUSE_H

typedef enum {
    // Each nanosecond of a window is booked under one of these.
    CAUSE_COMPUTE,
    CAUSE_CONTENTION,
    CAUSE_LOCK,
    CAUSE_GC,
    CAUSE_BINDER,
    CAUSE_SLEEP,
    CAUSE_DISK_IO,
    CAUSE_KERNEL_WAIT,
    CAUSE_GPU,
    CAUSE_STUFFING,
    CAUSE_KNOCK_ON,
    CAUSE_UNKNOWN,
    // These show only beside the peers.
    CAUSE_LOW_FREQ,
    CAUSE_LITTLE_CORE,
    // The platform reports these.
    CAUSE_COMPOSITOR,
    CAUSE_DISPLAY,
    CAUSE_PREDICTION,
    CAUSE_COUNT,
    CAUSE_BOOKED_COUNT = CAUSE_LOW_FREQ,
} Cause;

// What the time of a verdict's cause was booked under.
static inline Cause cause_booked(Cause cause)
{
    return cause < CAUSE_BOOKED_COUNT ? cause : CAUSE_COMPUTE;
}

// As the tables spell them. A cause that is no thread's state has an empty one.
const char *cause_name(Cause cause);
const char *cause_state(Cause cause);

#endif
