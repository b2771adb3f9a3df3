#include "perfetto/model/ftrace.h"

#include "perfetto/model/kernel.h"
#include "perfetto/order/payloads.h"
#include "perfetto/trace.h"

typedef struct {
    Kinds needed_by;
    void (*apply)(Trace *trace, const KernelEvent *event);
} KernelHandler;

// clang-format off
static const KernelHandler handlers[FTRACE_TYPE_COUNT] = {
    [FTRACE_SCHED_SWITCH] = {SCHED_KINDS, kernel_switch},
    [FTRACE_SCHED_WAKING] = {SCHED_KINDS, kernel_waking},
    [FTRACE_SCHED_BLOCKED_REASON] = {ONLY(STATE), kernel_blocked_reason},
    [FTRACE_TASK_NEWTASK] = {PROCESS_KINDS, kernel_new_task},
    [FTRACE_TASK_RENAME] = {PROCESS_KINDS, kernel_rename},
    [FTRACE_SCHED_PROCESS_FREE] = {PROCESS_KINDS, kernel_free_task},

    [FTRACE_PRINT] = {PROCESS_KINDS, kernel_print},
    [FTRACE_MDSS_MARK] = {PROCESS_KINDS, kernel_vendor_mark},
    [FTRACE_SDE_MARK] = {PROCESS_KINDS, kernel_vendor_mark},
    [FTRACE_DPU_MARK] = {PROCESS_KINDS, kernel_vendor_mark},
    [FTRACE_G2D_MARK] = {PROCESS_KINDS, kernel_vendor_mark},
    [FTRACE_MALI_MARK] = {PROCESS_KINDS, kernel_vendor_mark},
    [FTRACE_LWIS_MARK] = {PROCESS_KINDS, kernel_vendor_mark},
    [FTRACE_SAMSUNG_MARK] = {PROCESS_KINDS, kernel_vendor_mark},
    [FTRACE_ZERO_MARK] = {PROCESS_KINDS, kernel_zero_mark},

    [FTRACE_BINDER_TRANSACTION] = {THREAD_KINDS, kernel_binder_send},
    [FTRACE_BINDER_RECEIVED] = {ONLY(SLICE), kernel_binder_receive},
    [FTRACE_BINDER_COMMAND] = {ONLY(SLICE), kernel_binder_command},
    [FTRACE_BINDER_RETURN] = {ONLY(SLICE), kernel_binder_command},
    [FTRACE_BINDER_LOCK] = {ONLY(SLICE), kernel_begin},
    [FTRACE_BINDER_LOCKED] = {ONLY(SLICE), kernel_binder_locked},
    [FTRACE_BINDER_UNLOCK] = {ONLY(SLICE), kernel_end},
    [FTRACE_DIRECT_RECLAIM_BEGIN] = {ONLY(SLICE), kernel_begin},
    [FTRACE_DIRECT_RECLAIM_END] = {ONLY(SLICE), kernel_end},
    [FTRACE_DMA_FENCE_WAIT_START] = {ONLY(SLICE), kernel_begin},
    [FTRACE_DMA_FENCE_WAIT_END] = {ONLY(SLICE), kernel_end},
    [FTRACE_WORKQUEUE_START] = {ONLY(SLICE), kernel_work},
    [FTRACE_WORKQUEUE_END] = {ONLY(SLICE), kernel_end},
    [FTRACE_SUSPEND_RESUME] = {ONLY(SLICE), kernel_suspend},
    [FTRACE_SUSPEND_RESUME_MINIMAL] = {ONLY(SLICE), kernel_suspend_minimal},

    [FTRACE_CPU_FREQUENCY] = {ONLY(COUNTER) | ONLY(CPU), kernel_cpu_state},
    [FTRACE_CPU_IDLE] = {ONLY(COUNTER), kernel_cpu_state},
    [FTRACE_CPU_FREQUENCY_LIMITS] = {ONLY(COUNTER), kernel_cpu_limits},
    [FTRACE_GPU_FREQUENCY] = {ONLY(COUNTER), kernel_gpu_frequency},
    [FTRACE_KGSL_GPU_FREQUENCY] = {ONLY(COUNTER), kernel_gpu_frequency},
    [FTRACE_DEVFREQ_FREQUENCY] = {ONLY(COUNTER), kernel_devfreq},
    [FTRACE_CLOCK_SET_RATE] = {ONLY(COUNTER), kernel_clock_rate},
    [FTRACE_THERMAL_TEMPERATURE] = {ONLY(COUNTER), kernel_temperature},
    [FTRACE_CDEV_UPDATE] = {ONLY(COUNTER), kernel_cooling},
    [FTRACE_RSS_STAT] = {ONLY(COUNTER), kernel_rss},
    [FTRACE_OOM_SCORE_ADJ_UPDATE] = {ONLY(COUNTER), kernel_oom_score},
};
// clang-format on

bool ftrace_is_needed(Kinds needed, uint32_t type)
{
    return type < FTRACE_TYPE_COUNT && needed & handlers[type].needed_by;
}

void ftrace_handle(Trace *trace, const KernelEvent *event)
{
    if (ftrace_is_needed(trace->needed, event->type))
        handlers[event->type].apply(trace, event);
}

void ftrace_apply(Trace *trace, const FtraceSource *source, const Event *event)
{
    bool is_early = event->ts < source->window.whole_ts;
    bool is_switch = event->type == FTRACE_SCHED_SWITCH;
    if (is_early && is_switch)
        return;
    rows_widen_bounds(&trace->rows, event->ts);
    KernelEvent decoded; // not zeroed, since `fields` is large
    decoded.thread = is_switch ? 0 : tasks_lookup(&trace->tasks, event->tid);
    if (is_early || !ftrace_is_needed(trace->needed, event->type))
        return;
    decoded.source = source;
    decoded.type = (FtraceType)event->type;
    decoded.ts = event->ts;
    decoded.tid = event->tid;
    if (fields_decode(&decoded.fields, event->payload))
        handlers[event->type].apply(trace, &decoded);
    else
        loss_tally(&trace->losses, TALLY_CORRUPT, payload_kinds(PAYLOAD_FTRACE), 1);
}

void ftrace_enter_session(Trace *trace, uint32_t session)
{
    if (!session_enter(&trace->sessions, session))
        return;
    sched_free(&trace->sched);
    slices_free(&trace->slices);
    binder_free(&trace->binder);
}
