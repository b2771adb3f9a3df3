// The tables of stacksum. Those with a `min_pct` leave out the rows whose total is a smaller share.
#ifndef STACK_VIEWS_H
#define STACK_VIEWS_H

#include "stack/profile.h"

#define VIEW_HEAVY_COLUMNS "symbol library self total self_pct total_pct unit"
#define VIEW_FOLDED_COLUMNS "stack weight"
#define VIEW_CHART_COLUMNS "ts cpu pid tid process thread depth symbol library weight unit"

typedef struct {
    const Location *location;
    int64_t self, total;
    uint32_t last_leaf; // of the last stack that was added to the total
    uint32_t nearness;  // to a leaf of a heap profile, so that malloc's caller follows malloc
    bool is_reached;
} LocationWeight;

typedef ARRAY(LocationWeight) LocationWeights;

// The locations that view_flat lists, heaviest first.
LocationWeights view_rank_locations(const Profile *profile);

// A row for each location: heavy, lines or addrs, by the granularity. The tree has its totals.
void view_flat(const Profile *profile, double min_pct);

// A row for each node, in the order of an outline: tree or callers. The tree has its totals.
void view_outline(const Profile *profile, double min_pct);

// A row for each stack.
void view_folded(const Profile *profile);

// A row for each sample whose stack holds the focus.
void view_chart(SampleReader *samples, ProfileOptions options);

// The share of the whole profile. NAN if all its weights are 0.
static inline double view_pct(const Profile *profile, int64_t weight)
{
    return 100 * (double)weight / (double)profile->tree.nodes.items[CALLTREE_ROOT].total;
}

enum { VIEW_PCT_DECIMALS = 3 };

#endif
