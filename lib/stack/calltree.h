// Stacks that share their common beginnings. A node is younger than its parent.
#ifndef STACK_CALLTREE_H
#define STACK_CALLTREE_H

#include "base/map.h"
#include "base/memory.h"

// The root stands for the empty stack, and has no place.
enum { CALLTREE_ROOT = 0 };

typedef struct {
    uint32_t parent, place;
    int64_t self, total;
} CallNode;

typedef struct {
    ARRAY(CallNode) nodes;
    Map children;
} CallTree;

static inline CallTree calltree_make(void)
{
    CallTree tree = {0};
    ARRAY_PUSH(&tree.nodes, (CallNode){0});
    return tree;
}

// The node for `place` under `parent`, which is added if it is new.
static inline uint32_t calltree_child(CallTree *tree, uint32_t parent, uint32_t place)
{
    uint32_t node = map_number(&tree->children, map_pair(parent, place)) + 1;
    if (node == tree->nodes.count)
        ARRAY_PUSH(&tree->nodes, (CallNode){.parent = parent, .place = place});
    return node;
}

static inline void calltree_free(CallTree *tree)
{
    free(tree->nodes.items);
    map_free(&tree->children);
}

#endif
