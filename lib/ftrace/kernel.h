// The kernel's events, and their handlers. Each of those names the fields that it reads.
#ifndef FTRACE_KERNEL_H
#define FTRACE_KERNEL_H

#include "ftrace/parser.h"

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
    FTRACE_MARK_VICTIM = 334,
    FTRACE_GPU_MEM_TOTAL = 340,
    FTRACE_THERMAL_TEMPERATURE = 341,
    FTRACE_CDEV_UPDATE = 342,
    FTRACE_DPU_MARK = 348,
    FTRACE_G2D_MARK = 349,
    FTRACE_MALI_MARK = 350,
    FTRACE_RSS_STAT_THROTTLED = 359,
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

// The field of a print event that holds its mark.
enum { FTRACE_PRINT_TEXT = 2 };

// Where protobuf has a code (a state, a kernel function), an event from text has the words.
typedef struct {
    FtraceType type;
    int64_t ts;
    uint32_t cpu;
    int32_t tid; // of the thread that was on the CPU
    ThreadId thread;
    Text (*symbol)(const void *symbols, uint64_t code); // names a kernel function
    const void *symbols;
    Fields fields;
} KernelEvent;

// kernel_tasks.c
void kernel_switch(FtraceParser *parser, const KernelEvent *event);
void kernel_waking(FtraceParser *parser, const KernelEvent *event);
void kernel_blocked_reason(FtraceParser *parser, const KernelEvent *event);
void kernel_new_task(FtraceParser *parser, const KernelEvent *event);
void kernel_rename(FtraceParser *parser, const KernelEvent *event);
void kernel_free_task(FtraceParser *parser, const KernelEvent *event);

// The function that a field names. Its data is NULL unless symbols were recorded.
Text kernel_function(const KernelEvent *event, uint32_t field);

// kernel_slices.c
void kernel_print(FtraceParser *parser, const KernelEvent *event);
void kernel_vendor_mark(FtraceParser *parser, const KernelEvent *event);
void kernel_zero_mark(FtraceParser *parser, const KernelEvent *event);
void kernel_binder_send(FtraceParser *parser, const KernelEvent *event);
void kernel_binder_receive(FtraceParser *parser, const KernelEvent *event);
void kernel_binder_command(FtraceParser *parser, const KernelEvent *event);
void kernel_binder_locked(FtraceParser *parser, const KernelEvent *event);
void kernel_begin(FtraceParser *parser, const KernelEvent *event);
void kernel_end(FtraceParser *parser, const KernelEvent *event);
void kernel_work(FtraceParser *parser, const KernelEvent *event);
void kernel_oom_kill(FtraceParser *parser, const KernelEvent *event);
void kernel_suspend(FtraceParser *parser, const KernelEvent *event);
void kernel_suspend_minimal(FtraceParser *parser, const KernelEvent *event);

// kernel_counters.c
void kernel_cpu_state(FtraceParser *parser, const KernelEvent *event);
void kernel_cpu_limits(FtraceParser *parser, const KernelEvent *event);
void kernel_gpu_frequency(FtraceParser *parser, const KernelEvent *event);
void kernel_devfreq(FtraceParser *parser, const KernelEvent *event);
void kernel_clock_rate(FtraceParser *parser, const KernelEvent *event);
void kernel_temperature(FtraceParser *parser, const KernelEvent *event);
void kernel_cooling(FtraceParser *parser, const KernelEvent *event);
void kernel_rss(FtraceParser *parser, const KernelEvent *event);
void kernel_gpu_memory(FtraceParser *parser, const KernelEvent *event);
void kernel_oom_score(FtraceParser *parser, const KernelEvent *event);

#endif
