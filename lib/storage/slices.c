#include "storage/slices.h"

#include "storage/cells.h"

static inline SliceStack *stack_of(SliceTracker *slices, const SliceTrack *track)
{
    if (!track->key)
        return ARRAY_AT(&slices->of_threads, track->thread);
    uint32_t place = slots_claim(&slices->keys, track->key);
    return ARRAY_AT(&slices->of_keys, place);
}

// Pops what has ended by `ts`. False if a slice of `dur` would outlast its parent.
static bool pop_ended(RowSpool *rows, SliceStack *stack, int64_t ts, int64_t dur)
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
static inline bool make_room(RowSpool *rows, SliceStack *stack, int64_t ts, int64_t dur)
{
    return !stack->has_ended || pop_ended(rows, stack, ts, dur);
}

static inline Text cells_of(SliceTracker *slices, const SliceTrack *track, const NewSlice *slice)
{
    if (track->name.size == 0 && (slice->has_plain_name || tsv_is_plain(slice->name)))
        return slice->name;
    Buffer *cells = cells_start(&slices->storage->cells);
    if (track->name.size > 0)
        cells_add_text(cells, track->name);
    cells_add_text(cells, slice->name);
    return cells_text(cells);
}

ALWAYS_INLINE RowId add_row(SliceTracker *slices, const SliceTrack *track, const NewSlice *slice,
                            size_t depth)
{
    rows_widen_bounds(&slices->storage->rows, slice->ts);
    rows_widen_bounds(&slices->storage->rows, slice->ts + MAX(slice->dur, 0));
    if (!rows_wants(&slices->storage->rows, ONLY(SLICE)) ||
        (slices->storage->takes_track && !slices->storage->takes_track(track->name)))
        return 0;
    RowId id;
    StoredRow *row = rows_open_with_text(&slices->storage->rows, KIND_SLICE, slice->ts,
                                         cells_of(slices, track, slice), &id);
    row->dur = slice->dur;
    row->other = ROW_NO_OTHER;
    row->owner = track->thread ? track->thread : track->process;
    row->owner_type = track->thread ? OWNER_IS_THREAD : OWNER_IS_PROCESS;
    row->depth = (uint16_t)depth;
    row->has_track = track->name.size > 0;
    return id;
}

bool slices_fit(SliceTracker *slices, const SliceTrack *track, const NewSlice *slice)
{
    return make_room(&slices->storage->rows, stack_of(slices, track), slice->ts, slice->dur);
}

ALWAYS_INLINE RowId add(SliceTracker *slices, const SliceTrack *track, const NewSlice *slice)
{
    if (!storage_needs(slices->storage, ONLY(SLICE)) || slice->dur > INT64_MAX - slice->ts)
        return 0;
    SliceStack *stack = stack_of(slices, track);
    bool nests = make_room(&slices->storage->rows, stack, slice->ts, slice->dur);
    if (track->is_flat && stack->count)
        return 0;
    if (!nests || stack->count >= SLICES_MAX_DEPTH) {
        loss_tally(&slices->storage->losses, nests ? TALLY_TOO_DEEP : TALLY_OVERLAPPING,
                   ONLY(SLICE), 1);
        return 0;
    }
    RowId row = add_row(slices, track, slice, stack->count);
    ARRAY_PUSH(stack, (StackedSlice){row, slice->ts, slice->dur, slice->tag});
    stack->has_ended |= slice->dur != ROW_OPEN;
    return row;
}

static bool is_ended_by(const StackedSlice *slice, SliceTag tag)
{
    return slice->dur == ROW_OPEN && (!tag.category || tag.category == slice->tag.category) &&
           (!tag.name || !slice->tag.name || tag.name == slice->tag.name);
}

ALWAYS_INLINE void end(SliceTracker *slices, const SliceTrack *track, int64_t ts, SliceTag tag)
{
    if (!storage_needs(slices->storage, ONLY(SLICE)))
        return;
    SliceStack *stack = stack_of(slices, track);
    make_room(&slices->storage->rows, stack, ts, ROW_OPEN);
    size_t count = stack->count;
    while (count > 0 && !is_ended_by(&stack->items[count - 1], tag))
        count--;
    if (count > 0) {
        StackedSlice *slice = &stack->items[count - 1];
        slice->dur = ts - slice->ts;
        rows_close(&slices->storage->rows, slice->row, ts);
        rows_widen_bounds(&slices->storage->rows, ts);
        stack->has_ended |= count < stack->count;
        stack->count -= count == stack->count;
    }
    stack->has_ended &= stack->count > 0;
    if (stack->count == 0 && track->key)
        slots_release(&slices->keys, track->key);
}

RowId slices_add(SliceTracker *slices, const SliceTrack *track, const NewSlice *slice)
{
    return add(slices, track, slice);
}

void slices_end(SliceTracker *slices, const SliceTrack *track, int64_t ts, SliceTag tag)
{
    end(slices, track, ts, tag);
}

// Most slices take the next two, in which the compiler leaves out all that is for other tracks.
void slices_begin_plain(SliceTracker *slices, ThreadId thread, int64_t ts, Text name)
{
    add(slices, &(SliceTrack){.thread = thread},
        &(NewSlice){ts, ROW_OPEN, name, .has_plain_name = true});
}

void slices_end_on_thread(SliceTracker *slices, ThreadId thread, int64_t ts)
{
    end(slices, &(SliceTrack){.thread = thread}, ts, (SliceTag){0});
}

void slices_free(SliceTracker *slices)
{
    for (size_t i = 0; i < slices->of_threads.count; i++)
        free(slices->of_threads.items[i].items);
    for (size_t i = 0; i < slices->of_keys.count; i++)
        free(slices->of_keys.items[i].items);
    free(slices->of_threads.items);
    free(slices->of_keys.items);
    slots_free(&slices->keys);
    *slices = (SliceTracker){.storage = slices->storage};
}
