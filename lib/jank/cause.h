// The words of a verdict.
#ifndef JANK_CAUSE_H
#define JANK_CAUSE_H

typedef enum {
    // Each moment of a frame is booked under one of these.
    JANK_CAUSE_COMPUTE,
    JANK_CAUSE_CONTENTION,
    JANK_CAUSE_LOCK,
    JANK_CAUSE_GC,
    JANK_CAUSE_BINDER,
    JANK_CAUSE_SLEEP,
    JANK_CAUSE_DISK_IO,
    JANK_CAUSE_KERNEL_WAIT,
    JANK_CAUSE_GPU,
    JANK_CAUSE_STUFFING,
    JANK_CAUSE_KNOCK_ON,
    JANK_CAUSE_UNKNOWN,
    // These show only beside the healthy frames.
    JANK_CAUSE_LOW_FREQ,
    JANK_CAUSE_LITTLE_CORE,
    // These follow from the jank type.
    JANK_CAUSE_COMPOSITOR,
    JANK_CAUSE_DISPLAY,
    JANK_CAUSE_PREDICTION,
    JANK_CAUSE_COUNT,
    JANK_BOOKED_CAUSES = JANK_CAUSE_LOW_FREQ,
} JankCause;

typedef enum {
    JANK_PHASE_BEFORE,
    JANK_PHASE_UI,
    JANK_PHASE_RENDER,
    JANK_PHASE_GPU,
    JANK_PHASE_NONE,
    JANK_PHASE_COUNT = JANK_PHASE_NONE,
} JankPhase;

typedef enum { JANK_SIDE_NONE, JANK_SIDE_APP, JANK_SIDE_COMPOSITOR } JankSide;

// What the time of a cause that examining a frame gives was booked under.
static inline JankCause jank_cause_booked(JankCause cause)
{
    return cause < JANK_BOOKED_CAUSES ? cause : JANK_CAUSE_COMPUTE;
}

// As the tables spell them. What is absent has an empty name.
const char *jank_cause_name(JankCause cause);
const char *jank_cause_state(JankCause cause);
const char *jank_phase_name(JankPhase phase);
const char *jank_side_name(JankSide side);

#endif
