// A breakdown as stacks of wall time: the slices, the cause, and on through the threads that were
// waited for.
#ifndef BLAME_STACKS_H
#define BLAME_STACKS_H

#include "blame/engine.h"
#include "blame/window.h"

typedef struct {
    struct {
        uint32_t parent; // a position from 1, or 0
        Name name;
    } key;
    int64_t ns; // of the stack that ends here
    uint32_t number;
} WallFrame;

// It starts as {0}.
typedef struct {
    KEYED(WallFrame) frames;
    int64_t unknown_ns; // of the windows' own threads
} WallStacks;

// A thread other than the window's owner starts its stacks with its name.
void stacks_add(WallStacks *stacks, Engine *engine, const Window *window);

// Writes the table, and frees the stacks.
void stacks_write(WallStacks *stacks, const Timeline *timeline);

#endif
