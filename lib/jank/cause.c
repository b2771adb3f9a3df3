#include "jank/cause.h"

static const struct {
    const char *name, *state;
} CAUSES[JANK_CAUSE_COUNT] = {
    [JANK_CAUSE_COMPUTE] = {"compute", "running"},
    [JANK_CAUSE_LOW_FREQ] = {"low-freq", "running"},
    [JANK_CAUSE_LITTLE_CORE] = {"little-core", "running"},
    [JANK_CAUSE_CONTENTION] = {"cpu-contention", "runnable"},
    [JANK_CAUSE_LOCK] = {"lock", "sleeping"},
    [JANK_CAUSE_GC] = {"gc", "sleeping"},
    [JANK_CAUSE_BINDER] = {"binder", "sleeping"},
    [JANK_CAUSE_SLEEP] = {"sleep", "sleeping"},
    [JANK_CAUSE_DISK_IO] = {"disk-io", "uninterruptible"},
    [JANK_CAUSE_KERNEL_WAIT] = {"kernel-wait", "uninterruptible"},
    [JANK_CAUSE_GPU] = {"gpu", ""},
    [JANK_CAUSE_STUFFING] = {"buffer-stuffing", ""},
    [JANK_CAUSE_KNOCK_ON] = {"knock-on", ""},
    [JANK_CAUSE_UNKNOWN] = {"unknown", ""},
    [JANK_CAUSE_COMPOSITOR] = {"compositor", ""},
    [JANK_CAUSE_DISPLAY] = {"display", ""},
    [JANK_CAUSE_PREDICTION] = {"prediction", ""},
};

const char *jank_cause_name(JankCause cause)
{
    return CAUSES[cause].name;
}

const char *jank_cause_state(JankCause cause)
{
    return CAUSES[cause].state;
}

const char *jank_phase_name(JankPhase phase)
{
    static const char *const NAMES[] = {"before", "ui", "render", "gpu", ""};
    return NAMES[phase];
}

const char *jank_side_name(JankSide side)
{
    static const char *const NAMES[] = {"", "app", "compositor"};
    return NAMES[side];
}
