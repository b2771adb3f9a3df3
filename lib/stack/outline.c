// The views tree, callers and folded, which walk the tree from its root.
#include "stack/rust.h"
#include "stack/views.h"
#include "tsv/writer.h"

enum { MAX_INDENT = 100 };

typedef struct {
    const Location *location;
    int64_t rank;
    uint32_t node, depth;
} TreeVisit;

// It does not recurse, since a tree may be very deep.
typedef struct {
    const Profile *profile;
    bool is_by_weight; // or else by name
    double min_pct;
    uint32_t *first_child, *next_sibling;
    ARRAY(TreeVisit) pending;
} TreeWalk;

// The first to be visited comes last.
static int compare_visits(const void *first, const void *second)
{
    const TreeVisit *a = first;
    const TreeVisit *b = second;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank)
                              : profile_compare_locations(b->location, a->location);
}

static void push_children(TreeWalk *walk, uint32_t parent, uint32_t depth)
{
    const Profile *profile = walk->profile;
    size_t start = walk->pending.count;
    for (uint32_t child = walk->first_child[parent]; child; child = walk->next_sibling[child]) {
        const CallNode *node = &profile->tree.nodes.items[child];
        if (!(view_pct(profile, node->total) < walk->min_pct))
            ARRAY_PUSH(&walk->pending,
                       (TreeVisit){&profile->locations.items[node->location],
                                   walk->is_by_weight ? node->total : 0, child, depth});
    }
    if (walk->pending.count > start + 1)
        qsort(walk->pending.items + start, walk->pending.count - start, sizeof(TreeVisit),
              compare_visits);
}

static void start_walk(TreeWalk *walk)
{
    const CallTree *tree = &walk->profile->tree;
    walk->first_child = memory_zeroed(tree->nodes.count, sizeof(uint32_t));
    walk->next_sibling = memory_zeroed(tree->nodes.count, sizeof(uint32_t));
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        uint32_t parent = tree->nodes.items[node].parent;
        walk->next_sibling[node] = walk->first_child[parent];
        walk->first_child[parent] = node;
    }
    push_children(walk, CALLTREE_ROOT, 0);
}

// Frees the walk at its end.
static bool next_visit(TreeWalk *walk, TreeVisit *visit)
{
    if (walk->pending.count == 0) {
        free(walk->first_child);
        free(walk->next_sibling);
        free(walk->pending.items);
        return false;
    }
    *visit = walk->pending.items[--walk->pending.count];
    push_children(walk, visit->node, visit->depth + 1);
    return true;
}

void view_outline(const Profile *profile, double min_pct)
{
    TreeWalk walk = {.profile = profile, .is_by_weight = true, .min_pct = min_pct};
    Buffer outline = {0};
    start_walk(&walk);
    tsv_write_header("depth total_pct self_pct outline symbol library total self unit");
    for (TreeVisit visit; next_visit(&walk, &visit);) {
        const CallNode *node = &profile->tree.nodes.items[visit.node];
        outline.size = 0;
        for (uint32_t level = 0; level < MIN(visit.depth, MAX_INDENT); level++)
            buffer_append(&outline, TEXT(". "));
        buffer_append(&outline, visit.location->frame.symbol);
        tsv_put_uint(visit.depth);
        tsv_put_fixed(view_pct(profile, node->total), VIEW_PCT_DECIMALS);
        tsv_put_fixed(view_pct(profile, node->self), VIEW_PCT_DECIMALS);
        frame_put_part(buffer_text(&outline));
        frame_put_part(visit.location->frame.symbol);
        frame_put_part(visit.location->frame.library);
        tsv_put_int(node->total);
        tsv_put_int(node->self);
        tsv_put_cell(buffer_text(&profile->samples->unit));
        tsv_end_row();
    }
    buffer_free(&outline);
}

void view_folded(const Profile *profile)
{
    TreeWalk walk = {.profile = profile};
    Buffer stack = {0};
    ARRAY(size_t) ends = {0}; // of the stack at each depth
    start_walk(&walk);
    tsv_write_header(VIEW_FOLDED_COLUMNS);
    for (TreeVisit visit; next_visit(&walk, &visit);) {
        stack.size = *ARRAY_AT(&ends, visit.depth);
        buffer_append(&stack, text_of(visit.depth > 0 ? ";" : ""));
        rust_append_readable(&stack, visit.location->frame.symbol);
        *ARRAY_AT(&ends, visit.depth + 1) = stack.size;
        int64_t weight = profile->tree.nodes.items[visit.node].self;
        if (weight > 0) {
            tsv_put_cell(buffer_text(&stack));
            tsv_put_int(weight);
            tsv_end_row();
        }
    }
    buffer_free(&stack);
    free(ends.items);
}
