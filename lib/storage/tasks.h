// Threads and processes. The kernel uses their ids again, so each life has a number of its own.
#ifndef STORAGE_TASKS_H
#define STORAGE_TASKS_H

#include "base/id_map.h"
#include "trace/row.h"

// 0 is none. One idle thread stands for all CPUs.
typedef uint32_t ThreadId;
typedef uint32_t ProcessId;
enum { IDLE_THREAD = 1, IDLE_PROCESS = 1 };

// A name gives way to one from a source of the same or a higher rank.
typedef enum {
    THREAD_NAME_FTRACE = 1,
    THREAD_NAME_PROCESS_TREE = 2,
    THREAD_NAME_DESCRIPTOR = 4,
    THREAD_NAME_FIXED = 5,
    PROCESS_NAME_DESCRIPTOR = 2,
    PROCESS_NAME_SYSTEM = 4,
} NameRank;

typedef struct {
    int32_t tid;
    ProcessId process;
    Name name;
    uint8_t name_rank;
    bool has_ended;
    ThreadId older;        // the one before it with this tid
    ThreadId next_sibling; // a ring of threads that share a process which is not known yet
} TrackedThread;

typedef struct {
    int32_t pid, uid;
    Name name;
    uint8_t name_rank;
    bool has_uid, is_gone;
    ProcessId parent;
    ThreadId forker;
} TrackedProcess;

typedef struct {
    ARRAY(TrackedThread) threads;
    ARRAY(TrackedProcess) processes;
    IdMap by_tid, by_pid; // the newest of each
} Tasks;

void tasks_start(Tasks *tasks, Names *names);
void tasks_free(Tasks *tasks);

static inline bool tasks_is_alive(const Tasks *tasks, const TrackedThread *thread)
{
    return !thread->has_ended && !tasks->processes.items[thread->process].is_gone;
}

// The newest live thread with that tid, or 0.
ThreadId tasks_find(const Tasks *tasks, int32_t tid);

ThreadId tasks_find_or_add(Tasks *tasks, int32_t tid);

// The newest live thread with that tid, or else a new one with no process.
static inline ThreadId tasks_lookup(Tasks *tasks, int32_t tid)
{
    ThreadId id = id_map_get(&tasks->by_tid, (uint32_t)tid);
    bool is_newest = id != MAP_ABSENT && tasks_is_alive(tasks, &tasks->threads.items[id]);
    return is_newest ? id : tasks_find_or_add(tasks, tid);
}

// The current process with that pid, or else a new one with its main thread.
ProcessId tasks_process(Tasks *tasks, int32_t pid);

// The thread with that tid in that process. A thread never changes process, so it may be new.
ThreadId tasks_bind(Tasks *tasks, int32_t tid, int32_t pid);

static inline void tasks_name_thread(Tasks *tasks, ThreadId id, Name name, NameRank rank)
{
    TrackedThread *thread = &tasks->threads.items[id];
    if (rank >= thread->name_rank) {
        thread->name = name;
        thread->name_rank = (uint8_t)rank;
    }
}

void tasks_name_process(Tasks *tasks, ProcessId id, Name name, NameRank rank);

// The kernel's events. The first two return the new thread.
ThreadId tasks_fork(Tasks *tasks, ThreadId forker, int32_t pid, Name comm);
ThreadId tasks_clone(Tasks *tasks, ThreadId cloner, int32_t tid, Name comm);
void tasks_rename(Tasks *tasks, int32_t tid, Name comm);
void tasks_end(Tasks *tasks, int32_t tid);

// Either may be 0.
Task tasks_describe(const Tasks *tasks, ProcessId process, ThreadId thread);

// 0 if it is not known.
ProcessId tasks_parent(const Tasks *tasks, ProcessId id);

#endif
