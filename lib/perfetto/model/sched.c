#include "perfetto/model/sched.h"

#include "perfetto/model/task_state.h"
#include "perfetto/trace.h"

static inline void leave_cpu(Trace *trace, const Switch *change)
{
    SchedThread *thread = ARRAY_AT(&trace->sched.threads, change->previous);
    TaskState state = change->previous_state;
    if (thread->activity == ACTIVITY_RUNNING)
        rows_close(&trace->rows, thread->row, change->ts);
    Row *row = rows_open(&trace->rows, KIND_STATE, change->ts, change->previous, &thread->row);
    row->form = STATE_LEFT;
    row->state = state;
    bool is_runnable = state.size == 1 && state.letters[0] == 'R';
    thread->activity = is_runnable ? ACTIVITY_RUNNABLE : ACTIVITY_BLOCKED;
    thread->blocked_row = is_runnable ? thread->blocked_row : thread->row;
}

static inline void enter_cpu(Trace *trace, const Switch *change)
{
    SchedThread *thread = ARRAY_AT(&trace->sched.threads, change->next);
    rows_close(&trace->rows, thread->row, change->ts);
    Row *row = rows_open(&trace->rows, KIND_STATE, change->ts, change->next, &thread->row);
    row->form = STATE_RUNNING;
    row->detail = (int32_t)change->cpu;
    thread->blocked_row = 0;
    thread->activity = ACTIVITY_RUNNING;
}

// `ends_row` is false if a switch was lost, and the CPU's open row is of another thread.
static inline void apply_switch(Trace *trace, SchedCpu *cpu, const Switch *change, bool ends_row)
{
    if (cpu->row && ends_row) {
        Row *ended = rows_edit(&trace->rows, cpu->row);
        ended->dur = change->ts - ended->ts;
        ended->state = change->previous_state;
    }
    Row *row = rows_open(&trace->rows, KIND_SCHED, change->ts, change->next, &cpu->row);
    row->prio = (int16_t)change->prio;
    row->cpu = (uint16_t)change->cpu;
    if (change->previous != IDLE_THREAD)
        leave_cpu(trace, change);
    if (change->next != IDLE_THREAD)
        enter_cpu(trace, change);
}

void sched_switch(Trace *trace, Switch change)
{
    const Thread *threads = trace->tasks.threads.items;
    SchedCpu *cpu = ARRAY_AT(&trace->sched.cpus, change.cpu);
    apply_switch(trace, cpu, &change, cpu->tid == threads[change.previous].tid);
    cpu->thread = change.next;
    cpu->tid = threads[change.next].tid;
}

void sched_apply_compact_switch(Trace *trace, const FtraceSource *source, const Event *event)
{
    ThreadId next = tasks_lookup(&trace->tasks, event->tid);
    tasks_name_thread(&trace->tasks, next, source->comms[event->comm], THREAD_NAME_FTRACE);
    SchedCpu *cpu = ARRAY_AT(&trace->sched.cpus, source->cpu);
    if (cpu->thread && event->ts >= source->window.whole_ts) {
        TaskState state = task_state_decode(event->prev_state, trace->device.kernel_version);
        Switch change = {event->ts, source->cpu, cpu->thread, next, state, event->prio};
        apply_switch(trace, cpu, &change, true);
    } else if (cpu->thread) {
        rows_widen_bounds(&trace->rows, event->ts);
    }
    cpu->thread = next;
    cpu->tid = event->tid;
}

void sched_wake(Trace *trace, int64_t ts, ThreadId woken, int32_t waker_tid, char irq)
{
    SchedThread *thread = ARRAY_AT(&trace->sched.threads, woken);
    if (thread->activity == ACTIVITY_RUNNING || thread->activity == ACTIVITY_RUNNABLE ||
        woken == IDLE_THREAD)
        return;
    rows_close(&trace->rows, thread->row, ts);
    Row *row = rows_open(&trace->rows, KIND_STATE, ts, woken, &thread->row);
    row->form = STATE_WOKEN;
    row->detail = waker_tid;
    row->mark = irq;
    thread->activity = ACTIVITY_RUNNABLE;
}

void sched_apply_compact_waking(Trace *trace, const FtraceSource *source, const Event *event)
{
    const SchedCpu *cpu = ARRAY_AT(&trace->sched.cpus, source->cpu);
    if (!cpu->thread)
        return;
    rows_widen_bounds(&trace->rows, event->ts);
    if (event->ts >= source->window.whole_ts)
        sched_wake(trace, event->ts, tasks_lookup(&trace->tasks, event->tid), cpu->tid,
                   event->in_irq ? '1' : '0');
}

void sched_explain_block(Trace *trace, ThreadId thread, char io_wait, Name function)
{
    RowId id = ARRAY_AT(&trace->sched.threads, thread)->blocked_row;
    Row *row = rows_edit(&trace->rows, id);
    row->mark = io_wait;
    if (function)
        row->detail = (int32_t)function;
}

void sched_free(Sched *sched)
{
    free(sched->cpus.items);
    free(sched->threads.items);
    *sched = (Sched){0};
}
