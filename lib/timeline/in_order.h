// Takes what many threads did in the order of time, with no list of it all.
#ifndef TIMELINE_IN_ORDER_H
#define TIMELINE_IN_ORDER_H

#include "timeline/timeline.h"

typedef struct {
    // Moves to the thread's next item, and returns its ts or, after the last, INT64_MAX.
    int64_t (*advance)(void *context, Thread *thread);
    void (*take)(void *context, Thread *thread);
    void *context;
} ThreadItems;

void in_order_take(Timeline *timeline, ThreadItems items);

#endif
