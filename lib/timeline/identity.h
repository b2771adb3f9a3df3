// Which thread or process a row is of. This is the one place that knows a thread by its tid.
#ifndef TIMELINE_IDENTITY_H
#define TIMELINE_IDENTITY_H

#include "timeline/timeline.h"

// TIMELINE_NO_ID for a missing one. It fails on one that is too large.
int32_t identity_checked_id(const Timeline *timeline, const char *what, int64_t id);

// These two add what is new, and give NULL for a task that has no such id.
Process *identity_process_of(Timeline *timeline, const Task *task);
Thread *identity_find_thread(Timeline *timeline, const Task *task, bool is_activity);

// No tid leads to it.
Thread *identity_add_thread(Timeline *timeline, int32_t tid);

#endif
