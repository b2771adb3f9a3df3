// Switches and wakings, which give the sched rows of CPUs and the state rows of threads.
#ifndef PERFETTO_MODEL_SCHED_H
#define PERFETTO_MODEL_SCHED_H

#include "perfetto/model/source.h"
#include "perfetto/model/tasks.h"
#include "perfetto/order/delivery.h"
#include "perfetto/table/rows.h"
#include "perfetto/wire/bundle.h"

typedef struct {
    ThreadId thread; // 0 before its first switch
    int32_t tid;
    RowId row;
} SchedCpu;

typedef enum { ACTIVITY_UNKNOWN, ACTIVITY_RUNNING, ACTIVITY_RUNNABLE, ACTIVITY_BLOCKED } Activity;

typedef struct {
    RowId row;
    RowId blocked_row; // its latest, unless it has run since
    Activity activity;
} SchedThread;

// It starts as {0}.
typedef struct {
    ARRAY(SchedCpu) cpus;
    ARRAY(SchedThread) threads;
} Sched;

typedef struct {
    int64_t ts;
    uint32_t cpu;
    ThreadId previous, next;
    TaskState previous_state;
    int32_t prio;
} Switch;

// `irq` and `io_wait` are as Row's `mark`.
void sched_switch(Trace *trace, Switch change);
void sched_wake(Trace *trace, int64_t ts, ThreadId woken, int32_t waker_tid, char irq);
void sched_explain_block(Trace *trace, ThreadId thread, char io_wait, Name function);

void sched_apply_compact_switch(Trace *trace, const FtraceSource *source, const Event *event);
void sched_apply_compact_waking(Trace *trace, const FtraceSource *source, const Event *event);

// Leaves it as it started, with its open rows open for good.
void sched_free(Sched *sched);

#endif
