#include "timeline/identity.h"

#include <inttypes.h>

int32_t identity_checked_id(const Timeline *timeline, const char *what, int64_t id)
{
    if (id > INT32_MAX)
        source_fail(timeline->source,
                    "the %s %" PRId64 " is out of range; check that the table is whole", what, id);
    return (int32_t)MAX(id, TIMELINE_NO_ID);
}

// A pid may be used again, so a process with another name is another process.
Process *identity_process_of(Timeline *timeline, const Task *task)
{
    int32_t pid = identity_checked_id(timeline, "pid", task->pid);
    if (pid < 0)
        return NULL;
    Map *numbers = &timeline->process_of_pid;
    uint64_t key = map_pair(task->process, (uint32_t)pid);
    uint32_t number = map_get(numbers, key);
    uint32_t newest = map_get(numbers, (uint32_t)pid);
    if (number == MAP_ABSENT && newest != MAP_ABSENT &&
        timeline->processes.items[newest]->name.size == 0)
        number = newest;
    if (number == MAP_ABSENT) {
        number = (uint32_t)timeline->processes.count;
        ARRAY_PUSH(&timeline->processes, NEW(Process));
        *timeline->processes.items[number] = (Process){pid, number, TEXT(""), .package = TEXT("")};
    }
    Process *process = timeline->processes.items[number];
    if (task->process)
        process->name = timeline_text(timeline, task->process);
    map_put(numbers, key, number);
    map_put(numbers, (uint32_t)pid, number);
    return process;
}

Thread *identity_add_thread(Timeline *timeline, int32_t tid)
{
    Thread *thread = timeline->threads.count % TIMELINE_THREAD_BLOCK
                         ? *ARRAY_LAST(&timeline->threads) + 1
                         : memory_resize(NULL, TIMELINE_THREAD_BLOCK, sizeof(Thread));
    *thread = (Thread){.name = TEXT(""), .tid = tid, .number = (uint32_t)timeline->threads.count};
    ARRAY_PUSH(&timeline->threads, thread);
    return thread;
}

// A scheduler's tids are unique. Without one, as in JSON from a Mac, processes may share a tid.
static bool is_namesake(const Thread *thread, const Task *task)
{
    return thread->is_named && thread->states.count == 0 && task->pid >= 0 &&
           task->pid != thread->process->pid;
}

// Rows that name a tid differently are of one thread, unless that had ended. A tid may have
// several thread rows, so the first row of its activity that has a pid decides its names.
Thread *identity_find_thread(Timeline *timeline, const Task *task, bool is_activity)
{
    int32_t tid = identity_checked_id(timeline, "tid", task->tid);
    if (tid <= 0)
        return NULL;
    Thread *thread = timeline_thread(timeline, tid, INT64_MAX);
    if (!thread || thread->has_ended || (is_activity && is_namesake(thread, task))) {
        Thread *older = thread;
        thread = identity_add_thread(timeline, tid);
        thread->older = older;
        id_map_put(&timeline->thread_of_tid, (uint32_t)tid, thread->number);
    }
    Process *process = thread->is_named ? NULL : identity_process_of(timeline, task);
    if (process)
        thread->process = process;
    if (task->thread && !thread->is_named)
        thread->name = timeline_text(timeline, task->thread);
    thread->is_named |= process && is_activity;
    return thread;
}
