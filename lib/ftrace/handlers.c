#include "ftrace/handlers.h"

#include "storage/counters.h"

typedef struct {
    Kinds needed_by;
    void (*apply)(FtraceParser *parser, const KernelEvent *event);
} KernelHandler;

// clang-format off
static const KernelHandler handlers[FTRACE_TYPE_COUNT] = {
    [FTRACE_SCHED_SWITCH] = {THREAD_KINDS, kernel_switch},
    [FTRACE_SCHED_WAKING] = {THREAD_KINDS, kernel_waking},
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
    [FTRACE_MARK_VICTIM] = {THREAD_KINDS, kernel_oom_kill},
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
    [FTRACE_RSS_STAT_THROTTLED] = {ONLY(COUNTER), kernel_rss},
    [FTRACE_GPU_MEM_TOTAL] = {PROCESS_KINDS, kernel_gpu_memory},
    [FTRACE_OOM_SCORE_ADJ_UPDATE] = {ONLY(COUNTER), kernel_oom_score},
};
// clang-format on

bool ftrace_is_needed(const Storage *storage, FtraceType type)
{
    // A quarter of a trace's events may be of this one counter, which few analyses take.
    return storage_needs(storage, handlers[type].needed_by) &&
           (type != FTRACE_CPU_IDLE || counters_takes(storage, TEXT("cpuidle")));
}

void ftrace_handle(FtraceParser *parser, const KernelEvent *event)
{
    if (storage_needs(parser->storage, handlers[event->type].needed_by))
        handlers[event->type].apply(parser, event);
}
