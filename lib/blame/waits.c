#include "blame/waits.h"

#include "timeline/in_order.h"

// A thread's next marked wait, and its next other one.
typedef struct {
    bool is_started;
    uint32_t slice;
    int64_t slice_ts;
    Span span;
    int64_t span_ts;
    Cause span_cause;
} WaitCursor;

typedef struct {
    Engine *engine;
    WaitSearch search;
    WaitCursor *cursors; // by thread
    Culprits culprits;
    bool has_binder_slices;
    IdMap wakers; // the tids whose wake-up may end a wait that no slice marks
    size_t unended;
} WaitFinder;

// CAUSE_UNKNOWN if it marks no wait, or repeats the one around it.
static Cause marked_cause(Engine *engine, const Thread *thread, const Slice *slice)
{
    Marker marker = engine_marker(engine, slice->pattern);
    if (marker < MARKER_MONITOR || marker > MARKER_GC)
        return CAUSE_UNKNOWN;
    if (marker == MARKER_BINDER)
        return CAUSE_BINDER;
    Marker outer =
        slice->parent == SLICE_NONE
            ? MARKER_NONE
            : engine_marker(engine, thread_slice(engine->timeline, thread, slice->parent).pattern);
    if (outer == marker || (marker == MARKER_GC && engine_has_role(engine, thread, ROLE_COLLECTOR)))
        return CAUSE_UNKNOWN;
    return marker == MARKER_GC ? CAUSE_GC : CAUSE_LOCK;
}

// Moves the cursor to the first marked wait from its slice on that begins before `end`.
static void find_marked(const WaitFinder *finder, Thread *thread, WaitCursor *cursor, int64_t end)
{
    for (cursor->slice_ts = INT64_MAX; cursor->slice < thread->slices.count; cursor->slice++) {
        Slice slice = thread_slice(finder->engine->timeline, thread, cursor->slice);
        if (slice.range.ts >= end)
            return;
        if (marked_cause(finder->engine, thread, &slice) != CAUSE_UNKNOWN) {
            cursor->slice_ts = slice.range.ts;
            return;
        }
    }
}

static bool may_be_waited_for(const WaitFinder *finder, const Thread *waker)
{
    return engine_has_role(finder->engine, waker, ROLE_COLLECTOR) ||
           (!finder->has_binder_slices && engine_has_role(finder->engine, waker, ROLE_SERVER));
}

static Cause unmarked_cause(const WaitFinder *finder, Thread *thread, const Span *span)
{
    Engine *engine = finder->engine;
    if (span->state == STATE_UNINTERRUPTIBLE && span->is_io_wait)
        return CAUSE_DISK_IO;
    const Thread *waker = span->state == STATE_SLEEPING
                              ? timeline_thread(engine->timeline, span->waker, span->range.end)
                              : NULL;
    if (!may_be_waited_for(finder, waker))
        return CAUSE_UNKNOWN;
    Cause cause = CAUSE_UNKNOWN;
    for (Walk walk = walk_begin(engine, thread, (Range){span->range.ts, span->range.ts + 1}, 0, 0);
         walk_next(&walk);)
        if (walk.piece.level->marker == MARKER_NONE &&
            (walk.piece.level->step || engine_has_role(engine, waker, ROLE_SERVER)))
            cause = wait_cause(engine, &walk.piece);
    return cause == CAUSE_BINDER || cause == CAUSE_GC ? cause : CAUSE_UNKNOWN;
}

// The same for the states after the cursor's.
static void find_unmarked(const WaitFinder *finder, Thread *thread, WaitCursor *cursor, int64_t end)
{
    for (cursor->span_ts = INT64_MAX; cursor->span.range.end < end;) {
        Timeline *timeline = finder->engine->timeline;
        cursor->span = states_at(
            timeline, thread,
            states_next_wait_ts(timeline, thread, cursor->span.range.end, &finder->wakers));
        cursor->span_cause = unmarked_cause(finder, thread, &cursor->span);
        if (cursor->span_cause != CAUSE_UNKNOWN) {
            cursor->span_ts = cursor->span.range.ts;
            return;
        }
    }
}

static void pass_wait(const WaitFinder *finder, Thread *thread, WaitCursor *cursor, int64_t end)
{
    if (cursor->slice_ts <= cursor->span_ts) {
        cursor->slice++;
        find_marked(finder, thread, cursor, end);
    } else {
        find_unmarked(finder, thread, cursor, end);
    }
}

static int64_t advance(void *context, Thread *thread)
{
    WaitFinder *finder = context;
    WaitCursor *cursor = &finder->cursors[thread->number];
    if (cursor->is_started) {
        pass_wait(finder, thread, cursor, INT64_MAX);
    } else if (!thread->is_track && finder->search.is_chosen[thread->number]) {
        cursor->is_started = true;
        find_marked(finder, thread, cursor, INT64_MAX);
        find_unmarked(finder, thread, cursor, INT64_MAX);
    } else {
        return INT64_MAX;
    }
    return MIN(cursor->slice_ts, cursor->span_ts);
}

// The time of the other waits within the cursor's marked one.
static int64_t inner_ns(const WaitFinder *finder, Thread *thread, WaitCursor cursor, Range outer)
{
    int64_t ns = 0;
    for (pass_wait(finder, thread, &cursor, outer.end);
         MIN(cursor.slice_ts, cursor.span_ts) < outer.end && outer.ts < outer.end;
         pass_wait(finder, thread, &cursor, outer.end)) {
        Range inner = cursor.slice_ts <= cursor.span_ts
                          ? thread_slice(finder->engine->timeline, thread, cursor.slice).range
                          : cursor.span.range;
        ns += range_overlap_ns(inner, outer);
        outer.ts = MAX(outer.ts, inner.end);
    }
    return ns;
}

// The last sleep in it, whose waker may tell who was waited for, or else its first state.
static Span telling_span(Timeline *timeline, Thread *thread, Range range)
{
    Span span = states_at(timeline, thread, range.end - 1);
    while (span.state != STATE_SLEEPING && span.range.ts > range.ts)
        span = states_at(timeline, thread, span.range.ts - 1);
    return span;
}

// A wait whose thread went on to other slices has lost its end.
static bool lasts_to_the_end(Engine *engine, Thread *thread, uint32_t position)
{
    Slice last = thread_slice(engine->timeline, thread, thread->slices.count - 1);
    return position + 1 == thread->slices.count ||
           (last.range.end == SLICE_OPEN && engine_marker(engine, last.pattern) >= MARKER_MONITOR &&
            last.parent == position);
}

static void take(void *context, Thread *thread)
{
    WaitFinder *finder = context;
    Engine *engine = finder->engine;
    Timeline *timeline = engine->timeline;
    const WaitCursor *cursor = &finder->cursors[thread->number];
    bool is_marked = cursor->slice_ts <= cursor->span_ts;
    Slice slice = is_marked ? thread_slice(timeline, thread, cursor->slice) : (Slice){.parent = 0};
    Cause cause = is_marked ? marked_cause(engine, thread, &slice) : cursor->span_cause;
    if (!(finder->search.causes >> cause & 1))
        return;
    SliceLevel level = {.marked = cursor->slice};
    Piece piece = {thread, cursor->span.range, cursor->span, &level};
    Wait wait = {.is_open = is_marked ? slice.range.end == SLICE_OPEN
                                      : thread->states_end == INT64_MAX &&
                                            piece.range.end >= timeline->states.end};
    if (is_marked && wait.is_open && !lasts_to_the_end(engine, thread, cursor->slice)) {
        finder->unended++;
        return;
    }
    if (is_marked) {
        level.marker = engine_marker(engine, slice.pattern);
        piece.range =
            (Range){slice.range.ts,
                    wait.is_open ? MAX(timeline->bounds.end, slice.range.ts) : slice.range.end};
        piece.span = telling_span(timeline, thread, piece.range);
        wait.inner_ns = inner_ns(finder, thread, *cursor, piece.range);
    }
    wait_find_culprits(engine, &piece, cause, &finder->culprits);
    Culprit culprit = finder->culprits.count ? finder->culprits.items[0] : (Culprit){0};
    wait.share = (Share){.key = {0, cause, culprit.name},
                         .weight = range_ns(piece.range),
                         .largest = culprit,
                         .thread = thread,
                         .range = piece.range,
                         .state = piece.span.state};
    finder->search.handler(finder->search.context, &wait);
}

static void warn_of_gaps(const WaitFinder *finder)
{
    const Timeline *timeline = finder->engine->timeline;
    unsigned causes = finder->search.causes;
    if (finder->unended > 0)
        warning("waits whose end was lost are left out (%zu of them)", finder->unended);
    if (causes >> CAUSE_BINDER & 1 && !finder->has_binder_slices)
        warning("the input has no binder calls, so %s; record the atrace categories binder_driver "
                "and aidl",
                timeline->has_wakers ? "they are inferred from who woke whom, and have no method"
                                     : "none is listed");
    if (causes >> CAUSE_DISK_IO & 1 && !timeline->has_io_waits)
        warning("no thread state says whether it waits for I/O, so disk-io is not listed; record "
                "the category sched, with the ftrace event sched/sched_blocked_reason");
    if (causes & (1U << CAUSE_LOCK | 1U << CAUSE_GC) &&
        !engine_has_marker(finder->engine, MARKER_MONITOR) &&
        !engine_has_marker(finder->engine, MARKER_LOCK))
        warning("no slice marks a lock; if the atrace category dalvik was not recorded, waits for "
                "locks and for garbage collection are missing");
}

void waits_require_data(const Timeline *timeline)
{
    if (timeline->states.end == 0 && timeline->patterns.count == 0)
        fail("%s: the input has neither slices nor thread states; record the atrace categories "
             "sched, dalvik, binder_driver and aidl",
             timeline->source->name);
}

void waits_find(Engine *engine, WaitSearch search)
{
    Timeline *timeline = engine->timeline;
    WaitFinder finder = {engine, search, memory_zeroed(timeline->threads.count, sizeof(WaitCursor)),
                         .has_binder_slices = engine_has_marker(engine, MARKER_BINDER)};
    for (size_t i = 0; i < timeline->threads.count; i++) {
        const Thread *thread = timeline->threads.items[i];
        if (thread->tid > 0 && may_be_waited_for(&finder, thread))
            id_map_put(&finder.wakers, (uint32_t)thread->tid, 0);
    }
    in_order_take(timeline, (ThreadItems){advance, take, &finder});
    warn_of_gaps(&finder);
    free(finder.cursors);
    id_map_free(&finder.wakers);
    free(finder.culprits.items);
}
