#include "storage/tasks.h"

// Only a writer that claims ever new pids has more than a few live threads with one tid.
enum { MAX_THREADS_PER_TID = 64 };

static ThreadId newest(const Tasks *tasks, int32_t tid)
{
    ThreadId id = id_map_get(&tasks->by_tid, (uint32_t)tid);
    return id == MAP_ABSENT ? 0 : id;
}

static ThreadId add_thread(Tasks *tasks, int32_t tid)
{
    ThreadId id = (ThreadId)tasks->threads.count;
    ARRAY_PUSH(&tasks->threads,
               (TrackedThread){.tid = tid, .older = tasks_find(tasks, tid), .next_sibling = id});
    id_map_put(&tasks->by_tid, (uint32_t)tid, id);
    return id;
}

void tasks_start(Tasks *tasks, Names *names)
{
    ARRAY_PUSH(&tasks->threads, (TrackedThread){0});
    ARRAY_PUSH(&tasks->processes, (TrackedProcess){0});
    tasks_process(tasks, 0);
    tasks_name_thread(tasks, IDLE_THREAD, names_add(names, TEXT("swapper")), THREAD_NAME_FIXED);
}

void tasks_free(Tasks *tasks)
{
    free(tasks->threads.items);
    free(tasks->processes.items);
    id_map_free(&tasks->by_tid);
    id_map_free(&tasks->by_pid);
}

// The newest live one that may belong to `process`, or to any if that is 0.
static ThreadId find_in(const Tasks *tasks, int32_t tid, ProcessId process)
{
    ThreadId id = newest(tasks, tid);
    for (int tries = 0; id && tries < MAX_THREADS_PER_TID; tries++) {
        const TrackedThread *thread = &tasks->threads.items[id];
        if (tasks_is_alive(tasks, thread) &&
            (!process || !thread->process || thread->process == process))
            return id;
        id = thread->older;
    }
    return 0;
}

ThreadId tasks_find(const Tasks *tasks, int32_t tid)
{
    return find_in(tasks, tid, 0);
}

ThreadId tasks_find_or_add(Tasks *tasks, int32_t tid)
{
    ThreadId id = tasks_find(tasks, tid);
    return id ? id : add_thread(tasks, tid);
}

static ThreadId bind_to(Tasks *tasks, int32_t tid, ProcessId process)
{
    ThreadId id = find_in(tasks, tid, process);
    if (!id)
        id = add_thread(tasks, tid);
    TrackedThread *threads = tasks->threads.items;
    for (ThreadId sibling = id; !threads[sibling].process; sibling = threads[sibling].next_sibling)
        threads[sibling].process = process;
    return id;
}

ProcessId tasks_process(Tasks *tasks, int32_t pid)
{
    ProcessId id = id_map_get(&tasks->by_pid, (uint32_t)pid);
    if (id != MAP_ABSENT && !tasks->processes.items[id].is_gone)
        return id;
    id = (ProcessId)tasks->processes.count;
    ARRAY_PUSH(&tasks->processes, (TrackedProcess){.pid = pid});
    id_map_put(&tasks->by_pid, (uint32_t)pid, id);
    bind_to(tasks, pid, id);
    return id;
}

ThreadId tasks_bind(Tasks *tasks, int32_t tid, int32_t pid)
{
    ThreadId id = newest(tasks, tid);
    const TrackedThread *known = &tasks->threads.items[id];
    if (known->process && tasks->processes.items[known->process].pid == pid &&
        tasks_is_alive(tasks, known))
        return id;
    ProcessId process = tasks_process(tasks, pid);
    return tid == 0 ? IDLE_THREAD : bind_to(tasks, tid, process);
}

void tasks_name_process(Tasks *tasks, ProcessId id, Name name, NameRank rank)
{
    TrackedProcess *process = &tasks->processes.items[id];
    if (rank >= process->name_rank && id != IDLE_PROCESS) {
        process->name = name;
        process->name_rank = (uint8_t)rank;
    }
}

ThreadId tasks_fork(Tasks *tasks, ThreadId forker, int32_t pid, Name comm)
{
    ProcessId earlier = id_map_get(&tasks->by_pid, (uint32_t)pid);
    if (earlier != MAP_ABSENT)
        tasks->processes.items[earlier].is_gone = true;
    id_map_put(&tasks->by_tid, (uint32_t)pid, MAP_ABSENT);
    ProcessId process = tasks_process(tasks, pid);
    tasks->processes.items[process].forker = forker;
    tasks_name_process(tasks, process, comm, PROCESS_NAME_SYSTEM);
    ThreadId thread = newest(tasks, pid);
    tasks_name_thread(tasks, thread, comm, THREAD_NAME_FTRACE);
    return thread;
}

ThreadId tasks_clone(Tasks *tasks, ThreadId cloner, int32_t tid, Name comm)
{
    ThreadId id = add_thread(tasks, tid);
    TrackedThread *threads = tasks->threads.items;
    threads[id].process = threads[cloner].process;
    threads[id].next_sibling = threads[cloner].next_sibling;
    threads[cloner].next_sibling = id;
    tasks_name_thread(tasks, id, comm, THREAD_NAME_FTRACE);
    return id;
}

// The process of which this is the main thread, or 0.
static ProcessId process_led_by(const Tasks *tasks, ThreadId id)
{
    const TrackedThread *thread = &tasks->threads.items[id];
    return tasks->processes.items[thread->process].pid == thread->tid ? thread->process : 0;
}

void tasks_rename(Tasks *tasks, int32_t tid, Name comm)
{
    ThreadId id = tasks_lookup(tasks, tid);
    tasks_name_thread(tasks, id, comm, THREAD_NAME_FTRACE);
    if (process_led_by(tasks, id))
        tasks_name_process(tasks, process_led_by(tasks, id), comm, PROCESS_NAME_SYSTEM);
}

void tasks_end(Tasks *tasks, int32_t tid)
{
    ThreadId id = tasks_find(tasks, tid);
    if (!id || id == IDLE_THREAD)
        return;
    tasks->threads.items[id].has_ended = true;
    if (process_led_by(tasks, id))
        tasks->processes.items[process_led_by(tasks, id)].is_gone = true;
}

Task tasks_describe(const Tasks *tasks, ProcessId process, ThreadId thread)
{
    return (Task){process ? tasks->processes.items[process].pid : ROW_NONE,
                  thread ? tasks->threads.items[thread].tid : ROW_NONE,
                  tasks->processes.items[process].name, tasks->threads.items[thread].name};
}

ProcessId tasks_parent(const Tasks *tasks, ProcessId id)
{
    const TrackedProcess *process = &tasks->processes.items[id];
    ProcessId forking = tasks->threads.items[process->forker].process;
    return forking ? forking : process->parent;
}
