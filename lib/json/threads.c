#include "json/threads.h"

#include "base/parse.h"

// Above the pids of any kernel.
enum { FIRST_INVENTED_ID = 1 << 30 };

// An id that is no number of 31 bits is given one, and its text becomes *name.
static int32_t id_of(JsonThreads *threads, Text text, Name *name)
{
    double number = 0;
    *name = 0;
    if (text.size == 0 || (parse_double(text, &number) && number >= 0 && number <= INT32_MAX))
        return (int32_t)number;
    *name = names_add(threads->storage->names, text);
    return FIRST_INVENTED_ID + (int32_t)map_number(&threads->invented, *name);
}

// Process 0 is the kernel's idle one elsewhere, and here a process like any other.
static void name_process(Storage *storage, ThreadId thread, Name name)
{
    storage->tasks.processes.items[storage->tasks.threads.items[thread].process].name = name;
}

static ThreadId add_thread(JsonThreads *threads, const JsonEvent *event)
{
    Storage *storage = threads->storage;
    Name process_name;
    Name thread_name;
    int32_t pid = id_of(threads, event_member(event, MEMBER_PID), &process_name);
    int32_t tid = id_of(threads, event_member(event, MEMBER_TID), &thread_name);
    ThreadId thread = tasks_bind(&storage->tasks, tid ? tid : pid, pid);
    TrackedThread *tracked = &storage->tasks.threads.items[thread];
    if (tracked->name_rank == THREAD_NAME_FIXED)
        tracked->name = tracked->name_rank = 0;
    if (thread_name)
        tasks_name_thread(&storage->tasks, thread, thread_name, THREAD_NAME_FTRACE);
    if (process_name && !storage->tasks.processes.items[tracked->process].name)
        name_process(storage, thread, process_name);
    return thread;
}

ThreadId json_thread_of(JsonThreads *threads, const JsonEvent *event)
{
    uint64_t key = map_combine(intern_hash(event_member(event, MEMBER_PID)),
                               intern_hash(event_member(event, MEMBER_TID)));
    ThreadId thread = map_get(&threads->by_ids, key);
    if (thread == MAP_ABSENT) {
        thread = add_thread(threads, event);
        map_put(&threads->by_ids, key, thread);
    }
    return thread;
}

void json_threads_name(JsonThreads *threads, const JsonEvent *event)
{
    Storage *storage = threads->storage;
    Text what = event_member(event, MEMBER_NAME);
    for (size_t i = 0; i < event->arguments.count; i++) {
        EventArgument argument = event->arguments.items[i];
        if (!text_is(event_text(event, argument.key), "name"))
            continue;
        Name name = names_add(storage->names, event_text(event, argument.value));
        if (text_is(what, "thread_name"))
            tasks_name_thread(&storage->tasks, json_thread_of(threads, event), name,
                              THREAD_NAME_DESCRIPTOR);
        else if (text_is(what, "process_name"))
            name_process(storage, json_thread_of(threads, event), name);
    }
}

void json_threads_free(JsonThreads *threads)
{
    map_free(&threads->by_ids);
    map_free(&threads->invented);
}
