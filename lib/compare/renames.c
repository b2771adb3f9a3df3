#include "compare/renames.h"

// A renamed slice takes at most this many times as long under either name.
#define MAX_RATIO 1.5

// The parts of a run follow each other.
static void add_part(ComparedSlices *slices, const Breakdowns *breakdowns, RunPart row)
{
    ComparedSlice first = {row.part->slice, .new_name = row.part->slice, .largest = row.part};
    ComparedSlice *slice = KEYED_AT(slices, &first);
    slice->means[row.side] += row.part->value / (double)breakdowns->run_counts[row.side];
    slice->run_counts[row.side] +=
        slice->run_counts[row.side] == 0 || slice->last_runs[row.side] != row.run;
    slice->last_runs[row.side] = row.run;
    if (row.part->value > slice->largest->value)
        slice->largest = row.part;
}

static bool is_only_on(const ComparedSlice *slice, const Breakdowns *breakdowns, Side side)
{
    return slice->run_counts[!side] == 0 &&
           2 * slice->run_counts[side] > breakdowns->run_counts[side];
}

// The removed slice that is nearest in time, of those with the same phase and main cause.
static ComparedSlice *find_old(ComparedSlices *slices, const ComparedSlice *added)
{
    ComparedSlice *nearest = NULL;
    double least_distance = log(MAX_RATIO);
    for (ComparedSlice *old = slices->items; old < ARRAY_END(slices); old++) {
        if (old->status != SLICE_REMOVED || old->largest->phase != added->largest->phase ||
            old->largest->cause != added->largest->cause)
            continue;
        double distance = fabs(log(added->means[SIDE_NEW] / old->means[SIDE_OLD]));
        if (distance <= least_distance) {
            least_distance = distance;
            nearest = old;
        }
    }
    return nearest;
}

ComparedSlices renames_find(const Breakdowns *breakdowns, double least)
{
    ComparedSlices slices = {0};
    for (size_t i = 0; i < breakdowns->parts.count; i++)
        if (*breakdowns->parts.items[i].part->slice)
            add_part(&slices, breakdowns, breakdowns->parts.items[i]);
    for (size_t i = 0; i < slices.count; i++) {
        ComparedSlice *slice = &slices.items[i];
        slice->status = is_only_on(slice, breakdowns, SIDE_NEW)   ? SLICE_ADDED
                        : is_only_on(slice, breakdowns, SIDE_OLD) ? SLICE_REMOVED
                                                                  : SLICE_KEPT;
    }
    for (size_t i = 0; i < slices.count; i++) {
        ComparedSlice *added = &slices.items[i];
        bool is_tried = added->status == SLICE_ADDED && added->means[SIDE_NEW] >= least;
        ComparedSlice *old = is_tried ? find_old(&slices, added) : NULL;
        if (!old)
            continue;
        old->status = added->status = SLICE_RENAMED;
        old->old_name = added->old_name = old->key;
        old->new_name = added->key;
    }
    return slices;
}
