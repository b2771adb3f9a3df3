// Stacks that share their common beginnings. A node comes after its parent.
#ifndef STACK_CALLTREE_H
#define STACK_CALLTREE_H

#include "base/map.h"
#include "base/memory.h"

// The root stands for the empty stack, and has no location.
enum { CALLTREE_ROOT = 0 };

typedef struct {
    uint32_t parent, location;
    uint32_t first_child, first_child_location; // CALLTREE_ROOT if it has no child
    int64_t self, total;
} CallNode;

typedef struct {
    ARRAY(CallNode) nodes;
    Map other_children; // few nodes have two, so this stays small enough for the cache
} CallTree;

static inline CallTree calltree_make(void)
{
    CallTree tree = {0};
    ARRAY_PUSH(&tree.nodes, (CallNode){0});
    return tree;
}

// The node for `location` under `parent`, which is added if it is new.
static inline uint32_t calltree_child(CallTree *tree, uint32_t parent, uint32_t location)
{
    CallNode *above = &tree->nodes.items[parent];
    uint32_t node = (uint32_t)tree->nodes.count;
    if (above->first_child == CALLTREE_ROOT) {
        above->first_child = node;
        above->first_child_location = location;
    } else if (above->first_child_location == location) {
        return above->first_child;
    } else {
        uint32_t known = map_get(&tree->other_children, map_pair(parent, location));
        if (known != MAP_ABSENT)
            return known;
        map_put(&tree->other_children, map_pair(parent, location), node);
    }
    ARRAY_PUSH(&tree->nodes, (CallNode){.parent = parent, .location = location});
    return node;
}

static inline void calltree_free(CallTree *tree)
{
    free(tree->nodes.items);
    map_free(&tree->other_children);
}

#endif
