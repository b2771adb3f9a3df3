#include "stack/reshape.h"

static void replace_tree(Profile *profile, CallTree tree)
{
    calltree_free(&profile->tree);
    profile->tree = tree;
}

// Copies the tree with each location as `renamed` has it. With `needs_focus`, a stack starts only
// at its first frame in focus.
static void copy_tree(Profile *profile, const uint32_t *renamed, bool needs_focus)
{
    CallTree copy = calltree_make();
    uint32_t *copies = memory_zeroed(profile->tree.nodes.count, sizeof *copies);
    for (size_t i = 1; i < profile->tree.nodes.count; i++) {
        CallNode node = profile->tree.nodes.items[i];
        uint32_t parent = copies[node.parent];
        if (needs_focus && parent == CALLTREE_ROOT &&
            !profile->locations.items[node.location].is_focus)
            continue;
        copies[i] = calltree_child(&copy, parent, renamed ? renamed[node.location] : node.location);
        copy.nodes.items[copies[i]].self += node.self;
    }
    free(copies);
    replace_tree(profile, copy);
}

void reshape_from_focus(Profile *profile)
{
    if (profile->options.focus)
        copy_tree(profile, NULL, true);
}

void reshape_without_system(Profile *profile)
{
    uint32_t system = profile_add_location(profile, TEXT("(system)"));
    bool *is_kept = memory_zeroed(profile->locations.count, sizeof *is_kept);
    for (size_t i = 0; i < profile->locations.count; i++) {
        const Location *location = &profile->locations.items[i];
        is_kept[i] = location->is_focus || own_is_frame(&profile->own, location->frame);
    }
    CallTree copy = calltree_make();
    uint32_t *copies = memory_zeroed(profile->tree.nodes.count, sizeof *copies);
    for (size_t i = 1; i < profile->tree.nodes.count; i++) {
        CallNode node = profile->tree.nodes.items[i];
        uint32_t parent = copies[node.parent];
        copies[i] = is_kept[node.location] ? calltree_child(&copy, parent, node.location) : parent;
        copy.nodes.items[copies[i]].self += node.self;
    }
    int64_t unowned = copy.nodes.items[CALLTREE_ROOT].self;
    copy.nodes.items[CALLTREE_ROOT].self = 0;
    if (unowned > 0) {
        uint32_t node = calltree_child(&copy, CALLTREE_ROOT, system);
        copy.nodes.items[node].self += unowned;
    }
    free(copies);
    free(is_kept);
    replace_tree(profile, copy);
}

void reshape_without_libraries(Profile *profile)
{
    Intern symbols = {0};
    uint32_t *first_locations = memory_zeroed(profile->locations.count, sizeof *first_locations);
    uint32_t *renamed = memory_zeroed(profile->locations.count, sizeof *renamed);
    for (uint32_t location = 0; location < profile->locations.count; location++) {
        size_t known = intern_count(&symbols);
        uint32_t symbol = intern_add(&symbols, profile->locations.items[location].frame.symbol);
        if (symbol == known)
            first_locations[symbol] = location;
        renamed[location] = first_locations[symbol];
    }
    if (intern_count(&symbols) < profile->locations.count)
        copy_tree(profile, renamed, false);
    free(first_locations);
    free(renamed);
    intern_free(&symbols);
}

void reshape_top_down(Profile *profile)
{
    CallNode *nodes = profile->tree.nodes.items;
    for (size_t i = profile->tree.nodes.count - 1; i > 0; i--) {
        nodes[i].total += nodes[i].self;
        nodes[nodes[i].parent].total += nodes[i].total;
    }
}

void reshape_bottom_up(Profile *profile)
{
    const CallNode *nodes = profile->tree.nodes.items;
    CallTree inverse = calltree_make();
    for (uint32_t leaf = 1; leaf < profile->tree.nodes.count; leaf++) {
        int64_t weight = nodes[leaf].self;
        uint32_t copy = CALLTREE_ROOT;
        for (uint32_t at = leaf; weight > 0 && at != CALLTREE_ROOT; at = nodes[at].parent) {
            if (copy == CALLTREE_ROOT && profile->options.focus &&
                !profile->locations.items[nodes[at].location].is_focus)
                continue;
            inverse.nodes.items[CALLTREE_ROOT].total += copy == CALLTREE_ROOT ? weight : 0;
            copy = calltree_child(&inverse, copy, nodes[at].location);
            inverse.nodes.items[copy].total += weight;
            inverse.nodes.items[copy].self += at == leaf ? weight : 0;
        }
    }
    replace_tree(profile, inverse);
}
