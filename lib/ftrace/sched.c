#include "ftrace/sched.h"

#include "ftrace/task_state.h"

ALWAYS_INLINE void add_sched_row(RowSpool *rows, SchedCpu *cpu, const Switch *change, bool ends_row)
{
    if (cpu->row && ends_row) {
        StoredRow *ended = rows_edit(rows, cpu->row);
        ended->dur = change->ts - ended->ts;
        ended->state = change->previous_state->spelled;
    }
    StoredRow *row = rows_open(rows, KIND_SCHED, change->ts, change->next, &cpu->row);
    row->prio = (int16_t)change->prio;
    row->cpu = (uint16_t)change->cpu;
}

// `ends_row` is false if a switch was lost, and the CPU's open row is of another thread.
ALWAYS_INLINE void apply_switch(SchedTracker *sched, SchedCpu *cpu, Switch change, bool ends_row)
{
    RowSpool *rows = &sched->storage->rows;
    rows_widen_bounds(rows, change.ts);
    if (rows_wants(rows, ONLY(SCHED)))
        add_sched_row(rows, cpu, &change, ends_row);
    if (!rows_wants(rows, ONLY(STATE)))
        return;
    if (change.previous != IDLE_THREAD)
        states_leave(&sched->states, change.previous, change.ts, change.previous_state);
    if (change.next != IDLE_THREAD)
        states_run(&sched->states, change.next, change.ts, change.cpu);
}

void sched_switch(SchedTracker *sched, Switch change)
{
    SchedCpu *cpu = ARRAY_AT(&sched->cpus, change.cpu);
    const TrackedThread *threads = sched->storage->tasks.threads.items;
    bool follows = cpu->tid == threads[change.previous].tid;
    if (cpu->thread && !follows)
        loss_tally(&sched->storage->losses, TALLY_SWITCHES, ONLY(SCHED) | ONLY(STATE), 1);
    apply_switch(sched, cpu, change, follows);
    cpu->thread = change.next;
    cpu->tid = threads[change.next].tid;
}

// A lookup has no branch on the state, which could not be predicted.
static inline const LeftState *decode_state(SchedTracker *sched, uint16_t bits)
{
    int32_t version = sched->storage->device.kernel_version;
    uint64_t key = map_pair((uint32_t)version, bits + 1U);
    DecodedState *known = &sched->decoded[bits % COUNT_OF(sched->decoded)];
    if (known->key != key)
        *known = (DecodedState){states_left_as(task_state_decode(bits, version)), key};
    return &known->state;
}

void sched_compact_switch(SchedTracker *sched, const CompactEvent *event, Name comm, int32_t prio,
                          uint16_t previous_state)
{
    ThreadId next = tasks_lookup(&sched->storage->tasks, event->tid);
    tasks_name_thread(&sched->storage->tasks, next, comm, THREAD_NAME_FTRACE);
    SchedCpu *cpu = ARRAY_AT(&sched->cpus, event->cpu);
    if (cpu->thread && !event->is_early) {
        const LeftState *state = decode_state(sched, previous_state);
        Switch change = {event->ts, event->cpu, cpu->thread, next, state, prio};
        apply_switch(sched, cpu, change, true);
    } else if (cpu->thread) {
        rows_widen_bounds(&sched->storage->rows, event->ts);
    }
    cpu->thread = next;
    cpu->tid = event->tid;
}

void sched_wake(SchedTracker *sched, int64_t ts, ThreadId woken, int32_t waker_tid, char irq)
{
    rows_widen_bounds(&sched->storage->rows, ts);
    states_wake(&sched->states, woken, ts, waker_tid, irq);
}

void sched_compact_waking(SchedTracker *sched, const CompactEvent *event, bool in_irq)
{
    const SchedCpu *cpu = ARRAY_AT(&sched->cpus, event->cpu);
    if (!cpu->thread)
        return;
    rows_widen_bounds(&sched->storage->rows, event->ts);
    if (!event->is_early)
        states_wake(&sched->states, tasks_lookup(&sched->storage->tasks, event->tid), event->ts,
                    cpu->tid, in_irq ? '1' : '0');
}

void sched_free(SchedTracker *sched)
{
    free(sched->cpus.items);
    free(sched->states.threads.items);
    *sched = (SchedTracker){.storage = sched->storage, .states.storage = sched->storage};
}
