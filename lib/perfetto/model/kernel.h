// The handlers of kernel events. Each names the fields that it reads.
#ifndef PERFETTO_MODEL_KERNEL_H
#define PERFETTO_MODEL_KERNEL_H

#include "perfetto/model/ftrace.h"

// kernel_tasks.c
void kernel_switch(Trace *trace, const KernelEvent *event);
void kernel_waking(Trace *trace, const KernelEvent *event);
void kernel_blocked_reason(Trace *trace, const KernelEvent *event);
void kernel_new_task(Trace *trace, const KernelEvent *event);
void kernel_rename(Trace *trace, const KernelEvent *event);
void kernel_free_task(Trace *trace, const KernelEvent *event);

// The function that a field names. Its data is NULL unless symbols were recorded.
Text kernel_function(Trace *trace, const KernelEvent *event, uint32_t field);

// kernel_slices.c
void kernel_print(Trace *trace, const KernelEvent *event);
void kernel_vendor_mark(Trace *trace, const KernelEvent *event);
void kernel_zero_mark(Trace *trace, const KernelEvent *event);
void kernel_binder_send(Trace *trace, const KernelEvent *event);
void kernel_binder_receive(Trace *trace, const KernelEvent *event);
void kernel_binder_command(Trace *trace, const KernelEvent *event);
void kernel_binder_locked(Trace *trace, const KernelEvent *event);
void kernel_begin(Trace *trace, const KernelEvent *event);
void kernel_end(Trace *trace, const KernelEvent *event);
void kernel_work(Trace *trace, const KernelEvent *event);
void kernel_suspend(Trace *trace, const KernelEvent *event);
void kernel_suspend_minimal(Trace *trace, const KernelEvent *event);

// kernel_counters.c
void kernel_cpu_state(Trace *trace, const KernelEvent *event);
void kernel_cpu_limits(Trace *trace, const KernelEvent *event);
void kernel_gpu_frequency(Trace *trace, const KernelEvent *event);
void kernel_devfreq(Trace *trace, const KernelEvent *event);
void kernel_clock_rate(Trace *trace, const KernelEvent *event);
void kernel_temperature(Trace *trace, const KernelEvent *event);
void kernel_cooling(Trace *trace, const KernelEvent *event);
void kernel_rss(Trace *trace, const KernelEvent *event);
void kernel_oom_score(Trace *trace, const KernelEvent *event);

#endif
