#include "blame/critical_path.h"

// A sleep ends with a wait for the GPU if they end within this, and it lasts four times as long.
#define GPU_LATENCY_NS (NS_PER_MS / 2)

typedef struct {
    Engine *engine;
    const Window *window;
    void (*take)(void *context, const PathPiece *piece);
    void *context;
} Follower;

static bool awaits_renderer(const Follower *follower, const Piece *piece)
{
    const Window *window = follower->window;
    Marker marker = piece->level->marker;
    if (piece->thread != window->owner || !window->renderer || window->renderer == window->owner ||
        states_is_awake(piece->span.state))
        return false;
    return marker == MARKER_HANDOFF ||
           (marker == MARKER_NONE && piece->span.state == STATE_SLEEPING &&
            states_was_woken_by(follower->engine->timeline, &piece->span, window->renderer));
}

// A renderer whose sleep ends together with a wait for the GPU was waiting for that too.
static bool ends_with_gpu_wait(const Follower *follower, const Piece *piece)
{
    Timeline *timeline = follower->engine->timeline;
    Thread *waiter = follower->window->gpu_waiter;
    Range sleep = piece->span.range;
    if (!waiter || range_ns(sleep) < 4 * GPU_LATENCY_NS ||
        !engine_has_role(follower->engine, piece->thread, ROLE_RENDERER))
        return false;
    uint32_t at = thread_slice_at(timeline, waiter, sleep.end - GPU_LATENCY_NS);
    Range wait =
        at == SLICE_NONE ? (Range){INT64_MAX, 0} : thread_slice(timeline, waiter, at).range;
    return wait.ts < sleep.ts + GPU_LATENCY_NS && wait.end < sleep.end + GPU_LATENCY_NS;
}

static Cause cause_of(const Follower *follower, const Piece *piece)
{
    const Window *window = follower->window;
    if (!states_is_awake(piece->span.state) && piece->level->awaits_buffer && window->has_buffers)
        return CAUSE_STUFFING;
    Cause cause = wait_cause(follower->engine, piece);
    if (cause != CAUSE_SLEEP)
        return cause;
    if (ends_with_gpu_wait(follower, piece))
        return CAUSE_GPU;
    return !piece->level->step && piece->span.range.ts < window->idle_ts ? CAUSE_UNKNOWN : cause;
}

// The end of the earlier window's slice that the walk is in, or `known` if it has entered none.
static int64_t earlier_end(const Follower *follower, const Walk *walk, int64_t known)
{
    for (size_t i = MAX(walk->kept, 1); i < walk->levels.count; i++) {
        const SliceLevel *level = &walk->levels.items[i];
        if (level->slice.range.ts < follower->window->earlier_ts &&
            engine_marker(follower->engine, level->slice.pattern) == MARKER_WINDOW)
            return MAX(known, level->end);
    }
    return known;
}

static void follow(const Follower *follower, Segment segment)
{
    if (segment.has_cause) {
        follower->take(follower->context, &(PathPiece){segment.phase, segment.thread, segment.range,
                                                       segment.cause, NULL, 0});
        return;
    }
    int64_t behind_until = INT64_MIN;
    size_t kept = 0;
    for (Walk walk = walk_begin(
             follower->engine, segment.thread, segment.range, follower->window->open_ts,
             segment.thread == follower->window->owner ? follower->window->first_slice : 0);
         walk_next(&walk);) {
        const Piece *piece = &walk.piece;
        behind_until = earlier_end(follower, &walk, behind_until);
        kept = MIN(kept, walk.kept);
        if (piece->range.ts < behind_until) {
            follow(follower,
                   (Segment){segment.phase, 0, segment.thread, piece->range, true, CAUSE_KNOCK_ON});
            kept = 0;
        } else if (awaits_renderer(follower, piece)) {
            // The slices that it waits in are on the path too, though they get no time.
            follower->take(follower->context, &(PathPiece){segment.phase,
                                                           segment.thread,
                                                           {piece->range.ts, piece->range.ts},
                                                           CAUSE_UNKNOWN,
                                                           &walk,
                                                           kept});
            follow(follower, (Segment){.phase = segment.handoff_phase,
                                       .thread = follower->window->renderer,
                                       .range = piece->range});
            kept = 0;
        } else {
            follower->take(follower->context,
                           &(PathPiece){segment.phase, segment.thread, piece->range,
                                        cause_of(follower, piece), &walk, kept});
            kept = SIZE_MAX;
        }
    }
}

void critical_path_follow(Engine *engine, const Window *window,
                          void (*take)(void *context, const PathPiece *piece), void *context)
{
    for (size_t i = 0; i < window->path.count; i++)
        if (range_ns(window->path.items[i].range) > 0)
            follow(&(Follower){engine, window, take, context}, window->path.items[i]);
}
