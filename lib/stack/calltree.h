// Stacks that share their common beginnings. A node is younger than its parent.
#ifndef STACK_CALLTREE_H
#define STACK_CALLTREE_H

#include "base/map.h"
#include "base/memory.h"

// The root stands for the empty stack, and has no place.
enum { CALLTREE_ROOT = 0 };

typedef struct {
    uint32_t parent, place;
    uint32_t eldest, eldest_place; // its first child, or CALLTREE_ROOT
    int64_t self, total;
} CallNode;

typedef struct {
    ARRAY(CallNode) nodes;
    Map younger_children; // few nodes have a second child, so this stays small enough for the cache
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
    CallNode *above = &tree->nodes.items[parent];
    uint32_t node = (uint32_t)tree->nodes.count;
    if (above->eldest == CALLTREE_ROOT) {
        above->eldest = node;
        above->eldest_place = place;
    } else if (above->eldest_place == place) {
        return above->eldest;
    } else {
        uint32_t known = map_get(&tree->younger_children, map_pair(parent, place));
        if (known != MAP_ABSENT)
            return known;
        map_put(&tree->younger_children, map_pair(parent, place), node);
    }
    ARRAY_PUSH(&tree->nodes, (CallNode){.parent = parent, .place = place});
    return node;
}

static inline void calltree_free(CallTree *tree)
{
    free(tree->nodes.items);
    map_free(&tree->younger_children);
}

#endif
