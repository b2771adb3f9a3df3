// The processes and threads that -p and -t choose. Each selector ends with selector_free.
#ifndef TIMELINE_CHOICE_H
#define TIMELINE_CHOICE_H

#include "timeline/timeline.h"
#include "tsv/selector.h"

static inline Selector choice_of_processes(const Timeline *timeline, const char *what,
                                           const char *pattern)
{
    Selector selector = selector_make(what, pattern);
    for (size_t i = 0; i < timeline->processes.count; i++)
        selector_prefer_equal(&selector, timeline->processes.items[i]->name);
    return selector;
}

static inline Selector choice_of_threads(const Timeline *timeline, const char *what,
                                         const char *pattern)
{
    Selector selector = selector_make(what, pattern);
    for (size_t i = 0; pattern && i < timeline->threads.count; i++)
        selector_prefer_equal(&selector, timeline->threads.items[i]->name);
    return selector;
}

// The process may be NULL.
static inline bool choice_has_process(Selector *selector, const Process *process)
{
    return selector_matches(selector, process ? process->name : TEXT(""),
                            process ? process->pid : SELECTOR_NO_ID);
}

// Both at once. It ends with choice_finish, which fails if either matched nothing.
typedef struct {
    Selector processes, threads;
} ThreadChoice;

static inline ThreadChoice choice_make(const Timeline *timeline, const char *process,
                                       const char *thread)
{
    return (ThreadChoice){
        choice_of_processes(timeline, "process", process),
        choice_of_threads(timeline, process ? "thread of that process" : "thread", thread)};
}

static inline bool choice_has_thread(ThreadChoice *choice, const Thread *thread)
{
    return choice_has_process(&choice->processes, thread->process) &&
           selector_matches(&choice->threads, thread->name, thread->tid);
}

static inline void choice_finish(ThreadChoice *choice)
{
    selector_require_match(&choice->processes);
    selector_require_match(&choice->threads);
    selector_free(&choice->processes);
    selector_free(&choice->threads);
}

// Whether each thread is chosen, by its number. The caller frees it.
static inline bool *choice_by_thread(const Timeline *timeline, const char *process,
                                     const char *thread)
{
    ThreadChoice choice = choice_make(timeline, process, thread);
    bool *is_chosen = memory_zeroed(timeline->threads.count, sizeof(bool));
    for (size_t i = 0; i < timeline->threads.count; i++)
        is_chosen[i] = choice_has_thread(&choice, timeline->threads.items[i]);
    choice_finish(&choice);
    return is_chosen;
}

#endif
