// The kernel's events about threads: their lives, names and states.
#include "ftrace/kernel.h"
#include "ftrace/task_state.h"

static ThreadId named_thread(FtraceParser *parser, const Fields *fields, uint32_t tid,
                             uint32_t comm)
{
    ThreadId thread = tasks_lookup(&parser->storage->tasks, fields_int32(fields, tid));
    Text name = fields_text(fields, comm);
    if (name.data)
        tasks_name_thread(&parser->storage->tasks, thread, names_add(parser->storage->names, name),
                          THREAD_NAME_FTRACE);
    return thread;
}

void kernel_switch(FtraceParser *parser, const KernelEvent *event)
{
    enum { PREV_COMM = 1, PREV_PID, PREV_STATE = 4, NEXT_COMM, NEXT_PID, NEXT_PRIO };
    const Fields *fields = &event->fields;
    Switch change = {.ts = event->ts, .cpu = event->cpu, .prio = fields_int32(fields, NEXT_PRIO)};
    change.next = named_thread(parser, fields, NEXT_PID, NEXT_COMM);
    change.previous = named_thread(parser, fields, PREV_PID, PREV_COMM);
    Text letters = fields_text(fields, PREV_STATE);
    TaskState state = letters.data ? task_state_parse(letters)
                                   : task_state_decode((uint16_t)fields_uint(fields, PREV_STATE),
                                                       parser->storage->device.kernel_version);
    LeftState left = states_left_as(state);
    change.previous_state = &left;
    sched_switch(&parser->sched, change);
}

void kernel_waking(FtraceParser *parser, const KernelEvent *event)
{
    enum { COMM = 1, PID };
    sched_wake(&parser->sched, event->ts, named_thread(parser, &event->fields, PID, COMM),
               event->tid, 0);
}

Text kernel_function(const KernelEvent *event, uint32_t field)
{
    Text name = fields_text(&event->fields, field);
    if (name.data)
        return text_head(name, text_find(name, "+0x"));
    return event->symbol(event->symbols, fields_uint(&event->fields, field));
}

void kernel_blocked_reason(FtraceParser *parser, const KernelEvent *event)
{
    enum { PID = 1, CALLER, IO_WAIT };
    ThreadId thread = tasks_find(&parser->storage->tasks, fields_int32(&event->fields, PID));
    states_explain_block(&parser->sched.states, thread,
                         fields_uint(&event->fields, IO_WAIT) ? '1' : '0',
                         names_add(parser->storage->names, kernel_function(event, CALLER)));
}

void kernel_new_task(FtraceParser *parser, const KernelEvent *event)
{
    enum { PID = 1, COMM, CLONE_FLAGS, SHARES_PROCESS = 0x10000 };
    int32_t tid = fields_int32(&event->fields, PID);
    if (tid == 0)
        return;
    Name comm = names_add(parser->storage->names, fields_text(&event->fields, COMM));
    ThreadId thread = fields_uint(&event->fields, CLONE_FLAGS) & SHARES_PROCESS
                          ? tasks_clone(&parser->storage->tasks, event->thread, tid, comm)
                          : tasks_fork(&parser->storage->tasks, event->thread, tid, comm);
    sched_wake(&parser->sched, event->ts, thread, event->tid, '0');
}

void kernel_rename(FtraceParser *parser, const KernelEvent *event)
{
    enum { PID = 1, NEW_COMM = 3 };
    Text comm = fields_text(&event->fields, NEW_COMM);
    // Some kernels leave the pid out.
    int32_t tid = fields_has(&event->fields, PID) ? fields_int32(&event->fields, PID) : event->tid;
    if (comm.data)
        tasks_rename(&parser->storage->tasks, tid, names_add(parser->storage->names, comm));
}

void kernel_free_task(FtraceParser *parser, const KernelEvent *event)
{
    enum { PID = 2 };
    tasks_end(&parser->storage->tasks, fields_int32(&event->fields, PID));
}
