// The kernel's events, from a protobuf trace or from text. To read another one, give it a number
// here and a handler in ftrace.c, and for text its keys in text/events.c.
#ifndef PERFETTO_MODEL_FTRACE_H
#define PERFETTO_MODEL_FTRACE_H

#include "perfetto/model/source.h"
#include "perfetto/model/tasks.h"
#include "perfetto/order/delivery.h"
#include "perfetto/table/layout.h"
#include "perfetto/wire/bundle.h"
#include "perfetto/wire/wire.h"

// The fields of FtraceEvent.
typedef enum {
    FTRACE_PRINT = 3,
    FTRACE_SCHED_SWITCH = 4,
    FTRACE_CPU_FREQUENCY = 11,
    FTRACE_CPU_FREQUENCY_LIMITS = 12,
    FTRACE_CPU_IDLE = 13,
    FTRACE_CLOCK_SET_RATE = 16,
    FTRACE_SCHED_BLOCKED_REASON = 18,
    FTRACE_SCHED_WAKING = 20,
    FTRACE_DIRECT_RECLAIM_BEGIN = 46,
    FTRACE_DIRECT_RECLAIM_END = 47,
    FTRACE_BINDER_TRANSACTION = 50,
    FTRACE_BINDER_RECEIVED = 51,
    FTRACE_BINDER_LOCK = 53,
    FTRACE_BINDER_LOCKED = 54,
    FTRACE_BINDER_UNLOCK = 55,
    FTRACE_WORKQUEUE_END = 57,
    FTRACE_WORKQUEUE_START = 58,
    FTRACE_MDSS_MARK = 80,
    FTRACE_SUSPEND_RESUME = 113,
    FTRACE_TASK_NEWTASK = 235,
    FTRACE_TASK_RENAME = 236,
    FTRACE_SCHED_PROCESS_FREE = 240,
    FTRACE_RSS_STAT = 313,
    FTRACE_OOM_SCORE_ADJ_UPDATE = 326,
    FTRACE_ZERO_MARK = 331,
    FTRACE_GPU_FREQUENCY = 332,
    FTRACE_SDE_MARK = 333,
    FTRACE_THERMAL_TEMPERATURE = 341,
    FTRACE_CDEV_UPDATE = 342,
    FTRACE_DPU_MARK = 348,
    FTRACE_G2D_MARK = 349,
    FTRACE_MALI_MARK = 350,
    FTRACE_DMA_FENCE_WAIT_START = 417,
    FTRACE_DMA_FENCE_WAIT_END = 418,
    FTRACE_LWIS_MARK = 467,
    FTRACE_SUSPEND_RESUME_MINIMAL = 481,
    FTRACE_SAMSUNG_MARK = 484,
    FTRACE_BINDER_COMMAND = 485,
    FTRACE_BINDER_RETURN = 486,
    FTRACE_KGSL_GPU_FREQUENCY = 509,
    FTRACE_DEVFREQ_FREQUENCY = 541,
    FTRACE_TYPE_COUNT
} FtraceType;

// Where protobuf has a code (a state, a kernel function), an event from text has the words.
typedef struct {
    const FtraceSource *source;
    FtraceType type;
    int64_t ts;
    int32_t tid; // of the thread that was on the CPU
    ThreadId thread;
    Fields fields;
} KernelEvent;

bool ftrace_is_needed(Kinds needed, uint32_t type);
void ftrace_apply(Trace *trace, const FtraceSource *source, const Event *event);
void ftrace_handle(Trace *trace, const KernelEvent *event);

// What was open at the end of one recording does not close in the next.
void ftrace_enter_session(Trace *trace, uint32_t session);

#endif
