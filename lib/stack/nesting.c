#include "stack/nesting.h"

// A table that has no depths is nested by its times alone.
static bool holds(const NestedSlice *outer, const Row *row)
{
    int64_t end = outer->unclaimed.end;
    if (row->slice.depth == ROW_NONE)
        return row->ts < end;
    return outer->depth < row->slice.depth && row->ts <= end;
}

SliceNest *nesting_enter(Nesting *nesting, Source *source)
{
    const Row *row = &source->row;
    const Task *task = source_task(source, row->owner);
    Name track = names_add_cell(&source->names, row->slice.track);
    SliceNest *nest =
        KEYED_AT(&nesting->nests, &(SliceNest){{task->pid, task->tid, track}, row->ts, {0}});
    if (row->ts < nest->latest_ts)
        source_fail(source, "this slice is earlier than the one before on its thread; give one "
                            "trace at a time, with its rows sorted by ts");
    nest->latest_ts = row->ts;
    while (nest->open.count > 0 && !holds(ARRAY_LAST(&nest->open), row))
        nest->open.count--;
    ARRAY_PUSH(&nest->open, (NestedSlice){row_range(row, RANGE_MAX_NS), row->slice.depth,
                                          .has_ended = row->dur >= 0});
    return nest;
}

int64_t nesting_claim(SliceNest *nest, Range range)
{
    NestedSlice *inner = ARRAY_LAST(&nest->open);
    if (nest->open.count < 2 || !inner->has_ended || !inner[-1].has_ended)
        return 0;
    Range *left = &inner[-1].unclaimed;
    int64_t ns = range_overlap_ns(range_clip(*left, inner->unclaimed), range);
    left->ts = MAX(left->ts, inner->unclaimed.end);
    return ns;
}

void nesting_free(Nesting *nesting)
{
    for (size_t i = 0; i < nesting->nests.count; i++)
        free(nesting->nests.items[i].open.items);
    KEYED_FREE(&nesting->nests);
}
