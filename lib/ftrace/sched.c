#include "ftrace/sched.h"

#include "ftrace/task_state.h"

static inline void leave_cpu(SchedTracker *sched, const Switch *change)
{
    SchedThread *thread = ARRAY_AT(&sched->threads, change->previous);
    TaskState state = change->previous_state;
    if (thread->activity == ACTIVITY_RUNNING)
        rows_close(&sched->storage->rows, thread->row, change->ts);
    StoredRow *row =
        rows_open(&sched->storage->rows, KIND_STATE, change->ts, change->previous, &thread->row);
    row->form = FORM_LEFT;
    row->state = state;
    bool is_runnable = state.size == 1 && state.letters[0] == 'R';
    thread->activity = is_runnable ? ACTIVITY_RUNNABLE : ACTIVITY_BLOCKED;
    thread->blocked_row = is_runnable ? thread->blocked_row : thread->row;
}

static inline void enter_cpu(SchedTracker *sched, const Switch *change)
{
    SchedThread *thread = ARRAY_AT(&sched->threads, change->next);
    rows_close(&sched->storage->rows, thread->row, change->ts);
    StoredRow *row =
        rows_open(&sched->storage->rows, KIND_STATE, change->ts, change->next, &thread->row);
    row->form = FORM_RUNNING;
    row->detail = (int32_t)change->cpu;
    thread->blocked_row = 0;
    thread->activity = ACTIVITY_RUNNING;
}

// `ends_row` is false if a switch was lost, and the CPU's open row is of another thread.
static inline void apply_switch(SchedTracker *sched, SchedCpu *cpu, const Switch *change,
                                bool ends_row)
{
    if (cpu->row && ends_row) {
        StoredRow *ended = rows_edit(&sched->storage->rows, cpu->row);
        ended->dur = change->ts - ended->ts;
        ended->state = change->previous_state;
    }
    StoredRow *row =
        rows_open(&sched->storage->rows, KIND_SCHED, change->ts, change->next, &cpu->row);
    row->prio = (int16_t)change->prio;
    row->cpu = (uint16_t)change->cpu;
    if (change->previous != IDLE_THREAD)
        leave_cpu(sched, change);
    if (change->next != IDLE_THREAD)
        enter_cpu(sched, change);
}

void sched_switch(SchedTracker *sched, Switch change)
{
    const TrackedThread *threads = sched->storage->tasks.threads.items;
    SchedCpu *cpu = ARRAY_AT(&sched->cpus, change.cpu);
    bool follows = cpu->tid == threads[change.previous].tid;
    if (cpu->thread && !follows)
        loss_tally(&sched->storage->losses, TALLY_SWITCHES, ONLY(SCHED) | ONLY(STATE), 1);
    apply_switch(sched, cpu, &change, follows);
    cpu->thread = change.next;
    cpu->tid = threads[change.next].tid;
}

// A lookup has no branch on the state, which could not be predicted.
static inline TaskState decode_state(SchedTracker *sched, uint16_t bits)
{
    int32_t version = sched->storage->device.kernel_version;
    DecodedState *known = &sched->decoded[bits % COUNT_OF(sched->decoded)];
    if (known->bits != bits || known->kernel_version != version || known->state.size == 0)
        *known = (DecodedState){task_state_decode(bits, version), version, bits};
    return known->state;
}

void sched_compact_switch(SchedTracker *sched, const CompactEvent *event, Name comm, int32_t prio,
                          uint16_t previous_state)
{
    ThreadId next = tasks_lookup(&sched->storage->tasks, event->tid);
    tasks_name_thread(&sched->storage->tasks, next, comm, THREAD_NAME_FTRACE);
    SchedCpu *cpu = ARRAY_AT(&sched->cpus, event->cpu);
    if (cpu->thread && !event->is_early) {
        TaskState state = decode_state(sched, previous_state);
        Switch change = {event->ts, event->cpu, cpu->thread, next, state, prio};
        apply_switch(sched, cpu, &change, true);
    } else if (cpu->thread) {
        rows_widen_bounds(&sched->storage->rows, event->ts);
    }
    cpu->thread = next;
    cpu->tid = event->tid;
}

void sched_wake(SchedTracker *sched, int64_t ts, ThreadId woken, int32_t waker_tid, char irq)
{
    SchedThread *thread = ARRAY_AT(&sched->threads, woken);
    if (thread->activity == ACTIVITY_RUNNING || thread->activity == ACTIVITY_RUNNABLE ||
        woken == IDLE_THREAD)
        return;
    rows_close(&sched->storage->rows, thread->row, ts);
    StoredRow *row = rows_open(&sched->storage->rows, KIND_STATE, ts, woken, &thread->row);
    row->form = FORM_WOKEN;
    row->detail = waker_tid;
    row->mark = irq;
    thread->activity = ACTIVITY_RUNNABLE;
}

void sched_compact_waking(SchedTracker *sched, const CompactEvent *event, bool in_irq)
{
    const SchedCpu *cpu = ARRAY_AT(&sched->cpus, event->cpu);
    if (!cpu->thread)
        return;
    rows_widen_bounds(&sched->storage->rows, event->ts);
    if (!event->is_early)
        sched_wake(sched, event->ts, tasks_lookup(&sched->storage->tasks, event->tid), cpu->tid,
                   in_irq ? '1' : '0');
}

void sched_explain_block(SchedTracker *sched, ThreadId thread, char io_wait, Name function)
{
    RowId id = ARRAY_AT(&sched->threads, thread)->blocked_row;
    StoredRow *row = rows_edit(&sched->storage->rows, id);
    row->mark = io_wait;
    if (function)
        row->detail = (int32_t)function;
}

void sched_free(SchedTracker *sched)
{
    free(sched->cpus.items);
    free(sched->threads.items);
    *sched = (SchedTracker){.storage = sched->storage};
}
