#include "perfetto/model/slices.h"

#include "perfetto/table/cells.h"
#include "perfetto/trace.h"

static SliceStack *stack_of(Slices *slices, const SliceTrack *track)
{
    if (!track->key)
        return ARRAY_AT(&slices->of_threads, track->thread);
    uint32_t place = slots_claim(&slices->keys, track->key);
    return ARRAY_AT(&slices->of_keys, place);
}

// Pops what has ended by `ts`. False if a slice of `dur` would outlast its parent.
static bool pop_ended(Rows *rows, SliceStack *stack, int64_t ts, int64_t dur)
{
    bool has_open_child = false;
    for (size_t at = stack->count; at-- > 0;) {
        const StackedSlice *slice = &stack->items[at];
        int64_t end_ts = slice->ts + slice->dur;
        bool are_instants = slice->dur == 0 && dur == 0;
        if (slice->dur == ROW_OPEN) {
            has_open_child = true;
        } else if (end_ts < ts || (end_ts == ts && !has_open_child && !are_instants)) {
            for (; stack->count > at; stack->count--)
                if (ARRAY_LAST(stack)->dur == ROW_OPEN)
                    rows_close(rows, ARRAY_LAST(stack)->row, end_ts);
            has_open_child = false;
        } else if (!has_open_child && dur > end_ts - ts) {
            return false;
        }
    }
    return true;
}

// Only a slice that came with its duration needs popping, and atrace has none but instants.
static inline bool make_room(Rows *rows, SliceStack *stack, int64_t ts, int64_t dur)
{
    return !stack->has_ended || pop_ended(rows, stack, ts, dur);
}

static RowId add_row(Trace *trace, const SliceTrack *track, const Slice *slice, size_t depth)
{
    rows_widen_bounds(&trace->rows, slice->ts);
    rows_widen_bounds(&trace->rows, slice->ts + MAX(slice->dur, 0));
    if (!rows_wants(&trace->rows, ONLY(SLICE)))
        return 0;
    Buffer *cells = cells_start(&trace->cells);
    cells_add_text(cells, slice->name);
    cells_add_int(cells, (int64_t)depth);
    cells_add_text(cells, track->name);
    Row row = {.ts = slice->ts,
               .dur = slice->dur,
               .other = ROW_NO_PEER,
               .owner = track->thread ? track->thread : track->process,
               .kind = KIND_SLICE,
               .flags = track->thread ? 0 : ROW_OF_PROCESS};
    return rows_add_with_text(&trace->rows, row, cells_text(cells));
}

RowId slices_add(Trace *trace, const SliceTrack *track, const Slice *slice)
{
    if (!trace_needs(trace, ONLY(SLICE)) || slice->dur > INT64_MAX - slice->ts)
        return 0;
    SliceStack *stack = stack_of(&trace->slices, track);
    if (!make_room(&trace->rows, stack, slice->ts, slice->dur) || (track->is_flat && stack->count))
        return 0;
    if (stack->count >= SLICES_MAX_DEPTH) {
        loss_tally(&trace->losses, TALLY_TOO_DEEP, ONLY(SLICE), 1);
        return 0;
    }
    RowId row = add_row(trace, track, slice, stack->count);
    ARRAY_PUSH(stack, (StackedSlice){row, slice->ts, slice->dur, slice->tag});
    stack->has_ended |= slice->dur != ROW_OPEN;
    return row;
}

static bool is_ended_by(const StackedSlice *slice, SliceTag tag)
{
    return slice->dur == ROW_OPEN && (!tag.category || tag.category == slice->tag.category) &&
           (!tag.name || !slice->tag.name || tag.name == slice->tag.name);
}

void slices_end(Trace *trace, const SliceTrack *track, int64_t ts, SliceTag tag)
{
    if (!trace_needs(trace, ONLY(SLICE)))
        return;
    SliceStack *stack = stack_of(&trace->slices, track);
    make_room(&trace->rows, stack, ts, ROW_OPEN);
    size_t count = stack->count;
    while (count > 0 && !is_ended_by(&stack->items[count - 1], tag))
        count--;
    if (count > 0) {
        StackedSlice *slice = &stack->items[count - 1];
        slice->dur = ts - slice->ts;
        rows_close(&trace->rows, slice->row, ts);
        rows_widen_bounds(&trace->rows, ts);
        stack->has_ended |= count < stack->count;
        stack->count -= count == stack->count;
    }
    stack->has_ended &= stack->count > 0;
    if (stack->count == 0 && track->key)
        slots_release(&trace->slices.keys, track->key);
}

void slices_free(Slices *slices)
{
    for (size_t i = 0; i < slices->of_threads.count; i++)
        free(slices->of_threads.items[i].items);
    for (size_t i = 0; i < slices->of_keys.count; i++)
        free(slices->of_keys.items[i].items);
    free(slices->of_threads.items);
    free(slices->of_keys.items);
    slots_free(&slices->keys);
    *slices = (Slices){0};
}
