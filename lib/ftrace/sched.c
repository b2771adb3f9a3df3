#include "ftrace/sched.h"

#include "ftrace/task_state.h"

ALWAYS_INLINE void leave_cpu(SchedTracker *sched, const Switch *change)
{
    uint8_t *activity = ARRAY_AT(&sched->activities, change->previous);
    if (*activity != ACTIVITY_RUNNING)
        states_abandon(&sched->states, change->previous);
    *activity = change->previous_state.is_block ? ACTIVITY_BLOCKED : ACTIVITY_RUNNABLE;
    states_leave(&sched->states, change->previous, change->ts, change->previous_state);
}

ALWAYS_INLINE void enter_cpu(SchedTracker *sched, const Switch *change)
{
    *ARRAY_AT(&sched->activities, change->next) = ACTIVITY_RUNNING;
    states_run(&sched->states, change->next, change->ts, change->cpu);
}

// `ends_row` is false if a switch was lost, and the CPU's open row is of another thread.
ALWAYS_INLINE void apply_switch(SchedTracker *sched, SchedCpu *cpu, const Switch *change,
                                bool ends_row)
{
    if (cpu->row && ends_row) {
        StoredRow *ended = rows_edit(&sched->storage->rows, cpu->row);
        ended->dur = change->ts - ended->ts;
        ended->state = change->previous_state.spelled;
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
static inline LeftState decode_state(SchedTracker *sched, uint16_t bits)
{
    int32_t version = sched->storage->device.kernel_version;
    DecodedState *known = &sched->decoded[bits % COUNT_OF(sched->decoded)];
    if (known->bits != bits || known->kernel_version != version || known->state.spelled.size == 0)
        *known = (DecodedState){states_left_as(task_state_decode(bits, version)), version, bits};
    return known->state;
}

void sched_compact_switch(SchedTracker *sched, const CompactEvent *event, Name comm, int32_t prio,
                          uint16_t previous_state)
{
    ThreadId next = tasks_lookup(&sched->storage->tasks, event->tid);
    tasks_name_thread(&sched->storage->tasks, next, comm, THREAD_NAME_FTRACE);
    SchedCpu *cpu = ARRAY_AT(&sched->cpus, event->cpu);
    if (cpu->thread && !event->is_early) {
        LeftState state = decode_state(sched, previous_state);
        Switch change = {event->ts, event->cpu, cpu->thread, next, state, prio};
        apply_switch(sched, cpu, &change, true);
    } else if (cpu->thread) {
        rows_widen_bounds(&sched->storage->rows, event->ts);
    }
    cpu->thread = next;
    cpu->tid = event->tid;
}

ALWAYS_INLINE void wake(SchedTracker *sched, int64_t ts, ThreadId woken, int32_t waker_tid,
                        char irq)
{
    uint8_t *activity = ARRAY_AT(&sched->activities, woken);
    if (*activity == ACTIVITY_RUNNING || *activity == ACTIVITY_RUNNABLE || woken == IDLE_THREAD)
        return;
    *activity = ACTIVITY_RUNNABLE;
    states_wake(&sched->states, woken, ts, waker_tid, irq);
}

void sched_wake(SchedTracker *sched, int64_t ts, ThreadId woken, int32_t waker_tid, char irq)
{
    wake(sched, ts, woken, waker_tid, irq);
}

void sched_compact_waking(SchedTracker *sched, const CompactEvent *event, bool in_irq)
{
    const SchedCpu *cpu = ARRAY_AT(&sched->cpus, event->cpu);
    if (!cpu->thread)
        return;
    rows_widen_bounds(&sched->storage->rows, event->ts);
    if (!event->is_early)
        wake(sched, event->ts, tasks_lookup(&sched->storage->tasks, event->tid), cpu->tid,
             in_irq ? '1' : '0');
}

void sched_free(SchedTracker *sched)
{
    free(sched->cpus.items);
    free(sched->states.threads.items);
    free(sched->activities.items);
    *sched = (SchedTracker){.storage = sched->storage, .states.storage = sched->storage};
}
