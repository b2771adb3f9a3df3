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

// The process may be NULL.
static inline bool choice_has_process(Selector *selector, const Process *process)
{
    return selector_matches(selector, process ? process->name : TEXT(""),
                            process ? process->pid : SELECTOR_NO_ID);
}

#endif
