// The kernel's events about threads: their lives, names and states.
#include "perfetto/model/kernel.h"
#include "perfetto/model/task_state.h"
#include "perfetto/trace.h"

static ThreadId named_thread(Trace *trace, const Fields *fields, uint32_t tid, uint32_t comm)
{
    ThreadId thread = tasks_lookup(&trace->tasks, fields_int32(fields, tid));
    Text name = fields_text(fields, comm);
    if (name.data)
        tasks_name_thread(&trace->tasks, thread, names_add(&trace->names, name),
                          THREAD_NAME_FTRACE);
    return thread;
}

void kernel_switch(Trace *trace, const KernelEvent *event)
{
    enum { PREV_COMM = 1, PREV_PID, PREV_STATE = 4, NEXT_COMM, NEXT_PID, NEXT_PRIO };
    const Fields *fields = &event->fields;
    Switch change = {
        .ts = event->ts, .cpu = event->source->cpu, .prio = fields_int32(fields, NEXT_PRIO)};
    change.next = named_thread(trace, fields, NEXT_PID, NEXT_COMM);
    change.previous = named_thread(trace, fields, PREV_PID, PREV_COMM);
    Text letters = fields_text(fields, PREV_STATE);
    change.previous_state = letters.data
                                ? task_state_parse(letters)
                                : task_state_decode((uint16_t)fields_uint(fields, PREV_STATE),
                                                    trace->device.kernel_version);
    sched_switch(trace, change);
}

void kernel_waking(Trace *trace, const KernelEvent *event)
{
    enum { COMM = 1, PID };
    sched_wake(trace, event->ts, named_thread(trace, &event->fields, PID, COMM), event->tid, 0);
}

Text kernel_function(Trace *trace, const KernelEvent *event, uint32_t field)
{
    Text name = fields_text(&event->fields, field);
    if (name.data)
        return text_head(name, text_find(name, "+0x"));
    return interned_string(&trace->interned, event->source->period, INTERNED_KERNEL_SYMBOL,
                           fields_uint(&event->fields, field));
}

void kernel_blocked_reason(Trace *trace, const KernelEvent *event)
{
    enum { PID = 1, CALLER, IO_WAIT };
    ThreadId thread = tasks_find(&trace->tasks, fields_int32(&event->fields, PID));
    sched_explain_block(trace, thread, fields_uint(&event->fields, IO_WAIT) ? '1' : '0',
                        names_add(&trace->names, kernel_function(trace, event, CALLER)));
}

void kernel_new_task(Trace *trace, const KernelEvent *event)
{
    enum { PID = 1, COMM, CLONE_FLAGS, SHARES_PROCESS = 0x10000 };
    int32_t tid = fields_int32(&event->fields, PID);
    if (tid == 0)
        return;
    Name comm = names_add(&trace->names, fields_text(&event->fields, COMM));
    ThreadId thread = fields_uint(&event->fields, CLONE_FLAGS) & SHARES_PROCESS
                          ? tasks_clone(&trace->tasks, event->thread, tid, comm)
                          : tasks_fork(&trace->tasks, event->thread, tid, comm);
    sched_wake(trace, event->ts, thread, event->tid, '0');
}

void kernel_rename(Trace *trace, const KernelEvent *event)
{
    enum { PID = 1, NEW_COMM = 3 };
    Text comm = fields_text(&event->fields, NEW_COMM);
    // Some kernels leave the pid out.
    int32_t tid = fields_has(&event->fields, PID) ? fields_int32(&event->fields, PID) : event->tid;
    if (comm.data)
        tasks_rename(&trace->tasks, tid, names_add(&trace->names, comm));
}

void kernel_free_task(Trace *trace, const KernelEvent *event)
{
    enum { PID = 2 };
    tasks_end(&trace->tasks, fields_int32(&event->fields, PID));
}
