#include "blame/cause.h"

static const struct {
    const char *name, *state;
} causes[CAUSE_COUNT] = {
    [CAUSE_COMPUTE] = {"compute", "running"},
    [CAUSE_LOW_FREQ] = {"low-freq", "running"},
    [CAUSE_LITTLE_CORE] = {"little-core", "running"},
    [CAUSE_CONTENTION] = {"cpu-contention", "runnable"},
    [CAUSE_LOCK] = {"lock", "sleeping"},
    [CAUSE_GC] = {"gc", "sleeping"},
    [CAUSE_BINDER] = {"binder", "sleeping"},
    [CAUSE_SLEEP] = {"sleep", "sleeping"},
    [CAUSE_DISK_IO] = {"disk-io", "uninterruptible"},
    [CAUSE_KERNEL_WAIT] = {"kernel-wait", "uninterruptible"},
    [CAUSE_GPU] = {"gpu", ""},
    [CAUSE_STUFFING] = {"buffer-stuffing", ""},
    [CAUSE_KNOCK_ON] = {"knock-on", ""},
    [CAUSE_UNKNOWN] = {"unknown", ""},
    [CAUSE_COMPOSITOR] = {"compositor", ""},
    [CAUSE_DISPLAY] = {"display", ""},
    [CAUSE_PREDICTION] = {"prediction", ""},
};

const char *cause_name(Cause cause)
{
    return causes[cause].name;
}

const char *cause_state(Cause cause)
{
    return causes[cause].state;
}
