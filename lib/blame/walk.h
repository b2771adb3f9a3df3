// Cuts a range of one thread's time into pieces, in each of which the thread is in one state and
// in the same slices.
//
//     for (Walk walk = walk_begin(engine, thread, range, 0, 0); walk_next(&walk);)
//         ns[walk.piece.span.state] += range_ns(walk.piece.range);
#ifndef BLAME_WALK_H
#define BLAME_WALK_H

#include "blame/engine.h"

// An open slice, and what holds inside it.
typedef struct {
    Slice slice;
    int64_t end;                      // no later than that of the slice around it
    size_t step;                      // the position of the innermost level that is a step, or 0
    Marker marker;                    // the innermost of those that tell what the thread waits for
    uint32_t marked;                  // the position of that slice on the thread
    bool is_system;                   // all slices inside are the system's
    bool is_dequeuing, awaits_buffer; // it is in a MARKER_BUFFER_WAIT, and not to allocate
} SliceLevel;

typedef struct {
    Thread *thread;
    Range range;
    Span span;
    const SliceLevel *level; // the innermost
} Piece;

typedef struct {
    Engine *engine;
    int64_t end, open_from_ts;
    size_t next_slice;
    ARRAY(SliceLevel) levels; // the first stands for no slice
    size_t kept;              // how many of them the piece before had too
    Piece piece;
} Walk;

// A slice that never ended counts only if it began at `open_from_ts` or later. Those before the
// position `first_slice` do not count.
Walk walk_begin(Engine *engine, Thread *thread, Range range, int64_t open_from_ts,
                uint32_t first_slice);

// Moves to the next piece. After the last it frees the walk, and returns false.
bool walk_next(Walk *walk);

// The innermost step of the current piece, or NULL.
static inline const Slice *walk_step(const Walk *walk)
{
    return walk->piece.level->step ? &walk->levels.items[walk->piece.level->step].slice : NULL;
}

#endif
