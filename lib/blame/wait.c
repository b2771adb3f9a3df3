#include "blame/wait.h"

#include <inttypes.h>

static Thread *waker_of(Engine *engine, const Piece *piece)
{
    const Span *span = &piece->span;
    return span->state == STATE_SLEEPING
               ? timeline_thread(engine->timeline, span->waker, span->range.end)
               : NULL;
}

static Cause cause_of_sleep(Engine *engine, const Piece *piece)
{
    switch (piece->level->marker) {
    case MARKER_MONITOR:
    case MARKER_LOCK:
        return CAUSE_LOCK;
    case MARKER_BINDER:
        return CAUSE_BINDER;
    case MARKER_GC:
        return CAUSE_GC;
    case MARKER_GPU:
        return CAUSE_GPU;
    default:
        break;
    }
    if (piece->span.state == STATE_UNRECORDED)
        return CAUSE_UNKNOWN;
    const Thread *waker = waker_of(engine, piece);
    if (waker && waker->process == piece->thread->process)
        return engine_has_role(engine, waker, ROLE_COLLECTOR) ? CAUSE_GC : CAUSE_SLEEP;
    return engine_has_role(engine, waker, ROLE_SERVER) ? CAUSE_BINDER : CAUSE_SLEEP;
}

Cause wait_cause(Engine *engine, const Piece *piece)
{
    switch (piece->span.state) {
    case STATE_RUNNING:
        return piece->level->marker == MARKER_GC ? CAUSE_GC : CAUSE_COMPUTE;
    case STATE_RUNNABLE:
        return CAUSE_CONTENTION;
    case STATE_UNINTERRUPTIBLE:
        if (piece->level->marker == MARKER_GPU)
            return CAUSE_GPU;
        return piece->span.is_io_wait ? CAUSE_DISK_IO : CAUSE_KERNEL_WAIT;
    default:
        return cause_of_sleep(engine, piece);
    }
}

// A name or, where the trace has none, "tid 123".
static Name label(Engine *engine, Text name, const char *kind, int64_t id)
{
    if (name.size > 0 || id <= 0)
        return timeline_name(engine->timeline, name);
    engine->text.size = 0;
    buffer_printf(&engine->text, "%s %" PRId64, kind, id);
    return timeline_name(engine->timeline, buffer_text(&engine->text));
}

// Nothing for the waiter's own process, or where the thread's name says it all.
static Text foreign_process(const Thread *waiter, const Thread *thread)
{
    if (!thread->process || thread->process == waiter->process)
        return TEXT("");
    Text name = thread->process->name;
    if (text_starts_with(name, "/"))
        for (Text rest = name; text_split(&rest, '/', &name);)
            continue;
    return text_equal(name, thread->name) ? TEXT("") : name;
}

static Culprit thread_culprit(Engine *engine, const Piece *piece, Thread *thread)
{
    if (!thread)
        return (Culprit){0};
    return (Culprit){.name = label(engine, thread->name, "tid", thread->tid),
                     .thread = thread,
                     .process =
                         timeline_name(engine->timeline, foreign_process(piece->thread, thread))};
}

static void add_functions(Timeline *timeline, const Piece *piece, Culprits *culprits)
{
    Track *samples = &piece->thread->samples;
    for (size_t i = TRACK_COUNT_UNTIL(&timeline->pages, samples, Point, piece->range.ts - 1);
         i < samples->count; i++) {
        Point sample = TRACK_AT(&timeline->pages, samples, Point, i);
        if (sample.ts >= piece->range.end)
            break;
        ARRAY_PUSH(culprits, (Culprit){.name = sample.function, .weight = 1});
    }
}

// The trace does not show a thread's queue: it is taken for that of the CPU that it was thrown off
// or, after a sleep, of the one that it got.
static void add_cpu_holders(Engine *engine, const Piece *piece, Culprits *culprits)
{
    Timeline *timeline = engine->timeline;
    Span run = states_at(timeline, piece->thread, piece->span.range.ts - 1);
    if (run.state != STATE_RUNNING)
        run = states_at(timeline, piece->thread, piece->span.range.end);
    if (run.cpu < 0)
        return;
    Track *turns = &timeline->cpus.items[run.cpu].turns;
    size_t started = TRACK_COUNT_UNTIL(&timeline->pages, turns, CpuTurn, piece->range.ts);
    Range left = piece->range; // the turns of a damaged trace may overlap
    for (size_t i = started - (started > 0); i < turns->count; i++) {
        CpuTurn turn = TRACK_AT(&timeline->pages, turns, CpuTurn, i);
        if (turn.ts >= left.end)
            break;
        Span held = states_at(timeline, turn.thread, turn.ts);
        if (held.cpu != run.cpu || range_overlap_ns(held.range, left) == 0)
            continue;
        ARRAY_PUSH(culprits, thread_culprit(engine, piece, turn.thread));
        ARRAY_LAST(culprits)->weight = range_overlap_ns(held.range, left);
        left.ts = held.range.end;
    }
}

static Culprit lock_owner(Engine *engine, const Piece *piece)
{
    Timeline *timeline = engine->timeline;
    Slice marked = thread_slice(timeline, piece->thread, piece->level->marked);
    LockMarker lock = engine->platform->lock(thread_slice_name(timeline, &marked));
    Thread *owner = timeline_thread(timeline, lock.owner_tid, piece->range.ts);
    // The kernel's name is the one that other tables have, though the marker's may be longer.
    Culprit culprit = {.name = label(engine, owner && owner->name.size ? owner->name : lock.owner,
                                     "tid", lock.owner_tid),
                       .thread = owner};
    if (!culprit.name)
        culprit = thread_culprit(engine, piece, waker_of(engine, piece));
    culprit.process = 0;
    culprit.task = timeline_name(timeline, lock.method);
    return culprit;
}

static Name served_method(Engine *engine, Thread *server, Range call)
{
    Timeline *timeline = engine->timeline;
    for (size_t i = thread_slice_from(timeline, server, call.ts); i < server->slices.count; i++) {
        Slice slice = thread_slice(timeline, server, i);
        if (slice.range.ts >= call.end)
            break;
        if (engine->platform->served_method(timeline_text(timeline, slice.pattern)).size > 0)
            return timeline_name(
                timeline, engine->platform->served_method(thread_slice_name(timeline, &slice)));
    }
    return 0;
}

static Culprit binder_server(Engine *engine, const Piece *piece)
{
    bool is_marked = piece->level->marker == MARKER_BINDER;
    Slice call = is_marked ? thread_slice(engine->timeline, piece->thread, piece->level->marked)
                           : (Slice){0};
    Thread *server = timeline_thread(engine->timeline, call.peer, piece->range.ts);
    server = server ? server : waker_of(engine, piece);
    Culprit culprit = thread_culprit(engine, piece, server);
    if (server && server->process)
        culprit.name = label(engine, server->process->name, "pid", server->process->pid);
    culprit.process = 0;
    if (server && is_marked)
        culprit.task = served_method(engine, server, call.range);
    return culprit;
}

// With its outermost slice that covers most of the sleep.
static Culprit sleep_waker(Engine *engine, const Piece *piece)
{
    Timeline *timeline = engine->timeline;
    Thread *waker = waker_of(engine, piece);
    Culprit culprit = thread_culprit(engine, piece, waker);
    Range sleep = piece->range;
    Slice task = {0};
    for (uint32_t at = waker ? thread_slice_at(timeline, waker, sleep.ts + range_ns(sleep) / 2)
                             : SLICE_NONE;
         at != SLICE_NONE;) {
        Slice slice = thread_slice(timeline, waker, at);
        if (slice.range.end != SLICE_OPEN &&
            2 * range_overlap_ns(slice.range, sleep) > range_ns(sleep))
            task = slice;
        at = slice.parent;
    }
    culprit.task = timeline_name(timeline, thread_slice_name(timeline, &task));
    return culprit;
}

void wait_find_culprits(Engine *engine, const Piece *piece, Cause cause, Culprits *culprits)
{
    Culprit culprit = {0};
    culprits->count = 0;
    if (cause == CAUSE_COMPUTE)
        add_functions(engine->timeline, piece, culprits);
    else if (cause == CAUSE_CONTENTION)
        add_cpu_holders(engine, piece, culprits);
    else if (cause == CAUSE_LOCK)
        culprit = lock_owner(engine, piece);
    else if (cause == CAUSE_BINDER)
        culprit = binder_server(engine, piece);
    else if (cause == CAUSE_GC && piece->span.state == STATE_RUNNING)
        culprit.name = thread_culprit(engine, piece, piece->thread).name;
    else if (cause == CAUSE_GC || cause == CAUSE_SLEEP)
        culprit = sleep_waker(engine, piece);
    else if (cause == CAUSE_DISK_IO || cause == CAUSE_KERNEL_WAIT)
        culprit.name = piece->span.function;
    culprit.weight = range_ns(piece->range);
    if (culprit.name)
        ARRAY_PUSH(culprits, culprit);
}
