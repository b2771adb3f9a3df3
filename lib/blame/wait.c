#include "blame/wait.h"

#include <inttypes.h>

static Thread *waker_of(Engine *engine, const Piece *piece)
{
    const Span *span = &piece->span;
    return span->state == STATE_SLEEPING
               ? timeline_thread(engine->timeline, span->waker, span->range.end)
               : NULL;
}

// Outside any slice a thread is more likely idle, unless it woke that server as it fell asleep.
static bool may_have_called(Engine *engine, const Piece *piece, Thread *server)
{
    Timeline *timeline = engine->timeline;
    if (piece->level->step)
        return true;
    if (engine_has_role(engine, piece->thread, ROLE_SERVER))
        return false;
    Range run = states_at(timeline, piece->thread, piece->span.range.ts - 1).range;
    Span span = states_at(timeline, server, run.end);
    for (; span.range.ts > run.ts && span.waker != piece->thread->tid;)
        span = states_at(timeline, server, span.range.ts - 1);
    return span.waker == piece->thread->tid && span.range.end <= run.end;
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
    Thread *waker = waker_of(engine, piece);
    if (waker && waker->process == piece->thread->process)
        return engine_has_role(engine, waker, ROLE_COLLECTOR) ? CAUSE_GC : CAUSE_SLEEP;
    return engine_has_role(engine, waker, ROLE_SERVER) && may_have_called(engine, piece, waker)
               ? CAUSE_BINDER
               : CAUSE_SLEEP;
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

// A name that every app has a thread of, or that the waiter has too, says nothing by itself.
static Culprit thread_culprit(Engine *engine, const Piece *piece, Thread *thread)
{
    if (!thread)
        return (Culprit){0};
    Timeline *timeline = engine->timeline;
    Text process = foreign_process(piece->thread, thread);
    bool is_namesake = thread != piece->thread && thread->name.size > 0 &&
                       text_equal(thread->name, piece->thread->name);
    if (!is_namesake && !(process.size > 0 && engine_has_role(engine, thread, ROLE_RENDERER)))
        return (Culprit){label(engine, thread->name, "tid", thread->tid),
                         timeline_name(timeline, process),
                         0,
                         thread->tid,
                         thread,
                         0};
    engine->text.size = 0;
    buffer_append(&engine->text,
                  thread->process == piece->thread->process ? TEXT("another ") : TEXT(""));
    buffer_append(&engine->text, thread->name);
    if (thread->process && thread->process->name.size > 0) {
        buffer_append(&engine->text, TEXT(" of "));
        buffer_append(&engine->text, thread->process->name);
    }
    return (Culprit){.name = timeline_name(timeline, buffer_text(&engine->text)),
                     .tid = thread->tid,
                     .thread = thread};
}

static void add_functions(Timeline *timeline, const Piece *piece, Culprits *culprits)
{
    if (piece->thread->number >= timeline->samples.count)
        return;
    Track *samples = &timeline->samples.items[piece->thread->number];
    for (size_t i = TRACK_COUNT_UNTIL(&timeline->pages, samples, Point, piece->range.ts - 1);
         i < samples->count; i++) {
        Point sample = TRACK_AT(&timeline->pages, samples, Point, i);
        if (sample.ts >= piece->range.end)
            break;
        ARRAY_PUSH(culprits, (Culprit){.name = sample.function, .weight = 1});
    }
}

typedef struct {
    Engine *engine;
    const Piece *piece;
    Culprits *culprits;
} CpuHolders;

static void add_cpu_holder(void *context, Thread *thread, int64_t ns)
{
    const CpuHolders *holders = context;
    Culprit culprit = thread_culprit(holders->engine, holders->piece, thread);
    culprit.weight = ns;
    ARRAY_PUSH(holders->culprits, culprit);
}

// The trace does not show a thread's queue: it is taken for that of the CPU that it was thrown off
// or, after a sleep, of the one that it got.
static void add_cpu_holders(Engine *engine, const Piece *piece, Culprits *culprits)
{
    Timeline *timeline = engine->timeline;
    Span run = states_at(timeline, piece->thread, piece->span.range.ts - 1);
    if (run.state != STATE_RUNNING)
        run = states_at(timeline, piece->thread, piece->span.range.end);
    if (run.cpu >= 0)
        states_of_cpu(timeline, run.cpu, piece->range, add_cpu_holder,
                      &(CpuHolders){engine, piece, culprits});
}

static bool is_monitor(Engine *engine, const Thread *thread, uint32_t position)
{
    return position < thread->slices.count &&
           engine_marker(engine, thread_slice(engine->timeline, thread, position).pattern) ==
               MARKER_MONITOR;
}

static LockMarker lock_at(Engine *engine, const Thread *thread, uint32_t position)
{
    Slice slice = thread_slice(engine->timeline, thread, position);
    return engine->platform->lock(thread_slice_name(engine->timeline, &slice));
}

// The kernel keeps only the start or the end of a long name.
static bool may_be_owner(const Thread *waiter, const Thread *thread, Text name)
{
    if (!thread || (thread->process && waiter->process && thread->process != waiter->process))
        return false;
    size_t size = MIN(thread->name.size, name.size);
    return text_equal(thread->name, text_head(name, size)) ||
           text_equal(thread->name, text_from(name, name.size - size));
}

// A monitor's slice has the method, and a number that may be no tid. Each slice in it has the tid
// of an owner.
static Culprit lock_owner(Engine *engine, const Piece *piece)
{
    Timeline *timeline = engine->timeline;
    Thread *waiter = piece->thread;
    uint32_t inner = piece->level->marked;
    uint32_t outer = thread_slice(timeline, waiter, inner).parent;
    if (!is_monitor(engine, waiter, inner) || !is_monitor(engine, waiter, outer))
        outer = inner;
    if (outer == inner && is_monitor(engine, waiter, inner + 1) &&
        thread_slice(timeline, waiter, inner + 1).parent == outer)
        inner++;
    int64_t tid = lock_at(engine, waiter, inner).owner_tid;
    LockMarker lock = lock_at(engine, waiter, outer);
    Thread *owner = timeline_thread(timeline, tid, piece->range.ts);
    Thread *waker = waker_of(engine, piece);
    if (inner == outer && lock.owner.size > 0 && !may_be_owner(waiter, owner, lock.owner))
        owner = may_be_owner(waiter, waker, lock.owner) ? waker : NULL;
    // The kernel's name is the one that other tables have, though the marker's may be longer.
    Culprit culprit = {
        .name = label(engine, owner && owner->name.size ? owner->name : lock.owner, "tid", tid),
        .thread = owner,
        .tid = owner                                    ? owner->tid
               : inner != outer || lock.owner.size == 0 ? (int32_t)MIN(tid, INT32_MAX)
                                                        : 0};
    if (!culprit.name || (owner && text_equal(owner->name, waiter->name)))
        culprit = thread_culprit(engine, piece, owner ? owner : waker);
    culprit.process = 0;
    culprit.task = timeline_name(timeline, lock.method);
    return culprit;
}

// "IFoo::bar" becomes "IFoo.bar", as a lock's method is written.
static Name served_method(Engine *engine, Thread *server, Range call)
{
    Timeline *timeline = engine->timeline;
    for (size_t i = thread_slice_from(timeline, server, call.ts); i < server->slices.count; i++) {
        Slice slice = thread_slice(timeline, server, i);
        if (slice.range.ts >= call.end)
            break;
        if (engine->platform->served_method(timeline_text(timeline, slice.pattern)).size == 0)
            continue;
        Text method = engine->platform->served_method(thread_slice_name(timeline, &slice));
        Text rest = text_from(method, text_find(method, "::"));
        engine->text.size = 0;
        buffer_append(&engine->text, text_head(method, method.size - rest.size));
        buffer_append(&engine->text, text_skip(&rest, "::") ? TEXT(".") : TEXT(""));
        buffer_append(&engine->text, rest);
        return timeline_name(timeline, buffer_text(&engine->text));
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
    if (!server && call.peer > 0)
        culprit = (Culprit){.name = label(engine, TEXT(""), "tid", call.peer), .tid = call.peer};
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
