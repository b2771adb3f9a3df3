#include "blame/walk.h"

static void mark(SliceLevel *level, Marker marker, uint32_t position)
{
    if (marker == MARKER_SYSTEM || marker == MARKER_BUFFER_WAIT) {
        if (!level->is_system)
            level->awaits_buffer = marker == MARKER_BUFFER_WAIT;
        level->is_system = true;
        level->is_dequeuing |= marker == MARKER_BUFFER_WAIT;
    } else if (marker == MARKER_ALLOCATION) {
        level->awaits_buffer = false;
    } else if (marker > MARKER_ALLOCATION &&
               (level->marker != MARKER_MONITOR || marker == MARKER_MONITOR)) {
        level->marker = marker;
        level->marked = position;
        level->is_system |= marker == MARKER_GC;
    }
}

static void enter(Walk *walk, uint32_t position)
{
    Slice slice = thread_slice(walk->engine->timeline, walk->piece.thread, position);
    if (slice.range.end <= walk->piece.range.end ||
        (slice.range.end == SLICE_OPEN && slice.range.ts < walk->open_from_ts))
        return;
    SliceLevel level = *ARRAY_LAST(&walk->levels);
    Marker marker = engine_marker(walk->engine, slice.pattern);
    level.slice = slice;
    level.end = MIN(level.end, slice.range.end);
    // Dequeuing says more than the system's step around it.
    if (marker < MARKER_DETAIL &&
        (!level.is_system || (marker == MARKER_BUFFER_WAIT && !level.is_dequeuing)))
        level.step = walk->levels.count;
    mark(&level, marker, position);
    ARRAY_PUSH(&walk->levels, level);
}

Walk walk_begin(Engine *engine, Thread *thread, Range range, int64_t open_from_ts,
                uint32_t first_slice)
{
    Timeline *timeline = engine->timeline;
    Walk walk = {
        .engine = engine,
        .end = range.end,
        .open_from_ts = open_from_ts,
        .piece = {.thread = thread, .range = {range.ts, range.ts}, .span.range.end = INT64_MIN}};
    ARRAY_RESERVE(&walk.levels, 16);
    ARRAY_PUSH(&walk.levels, (SliceLevel){.end = INT64_MAX});
    ARRAY(uint32_t) open = {0};
    for (uint32_t at = thread_slice_at(timeline, thread, range.ts);
         at != SLICE_NONE && at >= first_slice; at = thread_slice(timeline, thread, at).parent)
        ARRAY_PUSH(&open, at);
    while (open.count > 0)
        enter(&walk, open.items[--open.count]);
    free(open.items);
    walk.next_slice = thread_slice_from(timeline, thread, range.ts + 1);
    return walk;
}

bool walk_next(Walk *walk)
{
    Timeline *timeline = walk->engine->timeline;
    Piece *piece = &walk->piece;
    int64_t ts = piece->range.end;
    if (ts >= walk->end) {
        free(walk->levels.items);
        return false;
    }
    while (ARRAY_LAST(&walk->levels)->end <= ts)
        walk->levels.count--;
    walk->kept = piece->level ? walk->levels.count : 0;
    int64_t end = walk->end;
    for (; walk->next_slice < piece->thread->slices.count; walk->next_slice++) {
        int64_t next_ts = thread_slice(timeline, piece->thread, walk->next_slice).range.ts;
        if (next_ts > ts) {
            end = MIN(end, next_ts);
            break;
        }
        enter(walk, (uint32_t)walk->next_slice);
    }
    if (piece->span.range.end <= ts) {
        piece->span = states_at(timeline, piece->thread, ts);
        if (piece->span.ends_in_a_run &&
            states_was_woken_early(timeline, piece->thread, &piece->span))
            piece->span.state = STATE_RUNNABLE;
    }
    piece->level = ARRAY_LAST(&walk->levels);
    piece->range = (Range){ts, MIN(MIN(end, piece->level->end), piece->span.range.end)};
    return true;
}
