// The windows of sliceblame: the instances of a slice, or one range of some threads.
#ifndef BLAME_INSTANCES_H
#define BLAME_INSTANCES_H

#include "blame/engine.h"
#include "blame/window.h"
#include "trace/range_option.h"

// Each name may be NULL.
typedef struct {
    const char *process, *thread, *slice;
    RangeOption range; // an instance must begin in it
} InstanceChoice;

typedef struct {
    const Window *window; // its owner is the thread
    Name name;            // folded
} Instance;

typedef void (*InstanceHandler)(void *context, const Instance *instance);

// In the order of time. An instance inside another is a part of that one. Fails if there is none.
// Only a first search warns.
void instances_find(Engine *engine, InstanceChoice choice, bool is_first, InstanceHandler handler,
                    void *context);

#endif
