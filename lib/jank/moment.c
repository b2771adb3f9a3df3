#include "jank/moment.h"

#include <inttypes.h>

static const JankThread *thread_with(const JankHistory *history, int64_t tid)
{
    return tid > 0 && tid <= INT32_MAX ? jank_history_find_thread(history, (int32_t)tid) : NULL;
}

static const JankThread *waker_of(const JankHistory *history, const JankMoment *moment)
{
    bool sleeps = moment->span.state == JANK_STATE_SLEEPING;
    return sleeps ? thread_with(history, jank_waker(moment->thread, moment->span)) : NULL;
}

// A RenderThread whose sleep ends together with a wait for the GPU was waiting for that too.
static bool ends_with_gpu_wait(const JankMoment *moment)
{
    const int64_t latency_ns = JANK_MS / 2;
    const JankThread *thread = moment->thread;
    const JankThread *waiter = thread->process ? thread->process->gpu_waiter : NULL;
    if (!waiter || !thread->is_render_thread || moment->span.end - moment->span.ts < 4 * latency_ns)
        return false;
    size_t at = jank_first_slice(waiter, moment->span.end - latency_ns);
    return at < waiter->slices.count &&
           waiter->slices.items[at].ts < moment->span.ts + latency_ns &&
           llabs(waiter->slices.items[at].end - moment->span.end) < latency_ns;
}

static JankCause cause_of_sleep(const JankHistory *history, const JankMoment *moment)
{
    if (moment->awaits_buffer)
        return JANK_CAUSE_STUFFING;
    switch (moment->marker) {
    case JANK_MARKER_MONITOR:
    case JANK_MARKER_RUNTIME_LOCK:
        return JANK_CAUSE_LOCK;
    case JANK_MARKER_BINDER:
        return JANK_CAUSE_BINDER;
    case JANK_MARKER_GC:
        return JANK_CAUSE_GC;
    case JANK_MARKER_GPU:
        return JANK_CAUSE_GPU;
    default:
        break;
    }
    if (moment->span.state == JANK_STATE_UNRECORDED)
        return JANK_CAUSE_UNKNOWN;
    const JankThread *waker = waker_of(history, moment);
    bool is_sibling = waker && waker->process == moment->thread->process;
    if (is_sibling && jank_is_collector_thread(waker->name))
        return JANK_CAUSE_GC;
    if (waker && !is_sibling && jank_is_binder_thread(waker->name))
        return JANK_CAUSE_BINDER;
    return ends_with_gpu_wait(moment) ? JANK_CAUSE_GPU : JANK_CAUSE_SLEEP;
}

JankCause jank_moment_cause(const JankHistory *history, const JankMoment *moment)
{
    switch (moment->span.state) {
    case JANK_STATE_RUNNING:
        return moment->marker == JANK_MARKER_GC ? JANK_CAUSE_GC : JANK_CAUSE_COMPUTE;
    case JANK_STATE_RUNNABLE:
        return JANK_CAUSE_CONTENTION;
    case JANK_STATE_UNINTERRUPTIBLE:
        if (moment->marker == JANK_MARKER_GPU)
            return JANK_CAUSE_GPU;
        return moment->span.io_wait ? JANK_CAUSE_DISK_IO : JANK_CAUSE_KERNEL_WAIT;
    default:
        return cause_of_sleep(history, moment);
    }
}

typedef struct {
    JankShares *shares;
    JankHistory *history;
    const JankMoment *moment;
    JankCause cause;
} Blaming;

static void add_share(const Blaming *blaming, Text culprit, Text process, Text task, int64_t weight)
{
    Intern *names = &blaming->history->names;
    if (culprit.size > 0 && weight > 0)
        ARRAY_PUSH(blaming->shares,
                   (JankShare){0, blaming->cause, intern_add(names, culprit),
                               intern_add(names, process), intern_add(names, task), weight});
}

static void blame_wholly(const Blaming *blaming, Text culprit, Text task)
{
    JankRange range = blaming->moment->range;
    add_share(blaming, culprit, TEXT(""), task, range.end - range.ts);
}

// A name or, where the trace has none, "tid 123".
static Text label(const Blaming *blaming, Text name, const char *kind, int64_t id)
{
    if (name.size > 0 || id <= 0)
        return name;
    Buffer made = {0};
    buffer_printf(&made, "%s %" PRId64, kind, id);
    name = jank_history_keep_name(blaming->history, buffer_text(&made));
    buffer_free(&made);
    return name;
}

static Text thread_label(const Blaming *blaming, const JankThread *thread)
{
    return thread ? label(blaming, thread->name, "tid", thread->tid) : TEXT("");
}

// Nothing for the waiter's own process, or where the thread's name says it all.
static Text foreign_process(const Blaming *blaming, const JankThread *thread)
{
    const JankProcess *process = thread->process;
    if (!process || process == blaming->moment->thread->process)
        return TEXT("");
    Text name = process->name;
    if (text_starts_with(name, "/"))
        for (Text rest = name; text_split(&rest, '/', &name);)
            continue;
    return text_equal(name, thread->name) ? TEXT("") : name;
}

static void blame_functions(const Blaming *blaming)
{
    const JankPoints *samples = &blaming->moment->thread->samples;
    JankRange range = blaming->moment->range;
    for (size_t i = JANK_COUNT_UNTIL(samples, range.ts - 1);
         i < samples->count && samples->items[i].ts < range.end; i++)
        add_share(blaming, intern_text(&blaming->history->names, (uint32_t)samples->items[i].value),
                  TEXT(""), TEXT(""), 1);
}

// The trace does not show a thread's queue: it is taken for that of the CPU that it was thrown off
// or, after a sleep, of the one that it got.
static void blame_cpu_holders(const Blaming *blaming)
{
    const JankMoment *moment = blaming->moment;
    JankSpan run = jank_span_at(moment->thread, moment->span.ts - 1);
    if (run.state != JANK_STATE_RUNNING)
        run = jank_span_at(moment->thread, moment->span.end);
    if (run.state != JANK_STATE_RUNNING || run.detail < 0)
        return;
    const JankCpu *cpu = &blaming->history->cpus.items[run.detail];
    size_t started = JANK_COUNT_UNTIL(&cpu->turns, moment->range.ts);
    for (size_t i = started - (started > 0); i < cpu->turns.count; i++) {
        JankTurn turn = cpu->turns.items[i];
        if (turn.ts >= moment->range.end)
            break;
        add_share(blaming, thread_label(blaming, turn.thread),
                  foreign_process(blaming, turn.thread), TEXT(""),
                  jank_overlap((JankRange){turn.ts, turn.end}, moment->range));
    }
}

static void blame_lock_owner(const Blaming *blaming, const JankThread *waker)
{
    const JankMoment *moment = blaming->moment;
    JankLock lock = jank_marker_lock(jank_slice_name(moment->thread, moment->marked));
    const JankThread *owner = thread_with(blaming->history, lock.owner_tid);
    // The kernel's name is the one that other tables have, though the marker's may be longer.
    Text name = owner && owner->name.size > 0 ? owner->name : lock.owner;
    name = label(blaming, name, "tid", lock.owner_tid);
    blame_wholly(blaming, name.size > 0 ? name : thread_label(blaming, waker), lock.method);
}

static Text served_method(const JankThread *server, const JankSlice *call)
{
    for (size_t i = jank_first_slice(server, call->ts);
         i < server->slices.count && server->slices.items[i].ts < call->end; i++) {
        const JankSlice *slice = &server->slices.items[i];
        Text method = jank_marker_binder_method(jank_slice_name(server, slice));
        if (slice->ts >= call->ts && method.size > 0)
            return method;
    }
    return TEXT("");
}

static void blame_server(const Blaming *blaming, const JankThread *waker)
{
    const JankMoment *moment = blaming->moment;
    const JankSlice *call = moment->marker == JANK_MARKER_BINDER ? moment->marked : NULL;
    const JankThread *peer = call ? thread_with(blaming->history, call->peer) : NULL;
    const JankThread *server = peer ? peer : waker;
    if (!server)
        return;
    const JankProcess *process = server->process;
    blame_wholly(blaming,
                 process ? label(blaming, process->name, "pid", process->pid)
                         : thread_label(blaming, server),
                 call ? served_method(server, call) : TEXT(""));
}

// The waker's outermost slice that covers most of the sleep.
static Text task_during(const JankThread *waker, JankRange sleep)
{
    int64_t middle_ts = sleep.ts + (sleep.end - sleep.ts) / 2;
    for (size_t i = jank_first_slice(waker, middle_ts);
         i < waker->slices.count && waker->slices.items[i].ts <= middle_ts; i++) {
        const JankSlice *slice = &waker->slices.items[i];
        if (2 * jank_overlap((JankRange){slice->ts, slice->end}, sleep) > sleep.end - sleep.ts)
            return jank_slice_name(waker, slice);
    }
    return TEXT("");
}

static void blame_waker(const Blaming *blaming, const JankThread *waker)
{
    JankRange range = blaming->moment->range;
    add_share(blaming, thread_label(blaming, waker), foreign_process(blaming, waker),
              task_during(waker, range), range.end - range.ts);
}

void jank_moment_blame(JankShares *shares, JankHistory *history, const JankMoment *moment,
                       JankCause cause)
{
    const Blaming blaming = {shares, history, moment, cause};
    const JankThread *waker = waker_of(history, moment);
    if (cause == JANK_CAUSE_COMPUTE)
        blame_functions(&blaming);
    else if (cause == JANK_CAUSE_CONTENTION)
        blame_cpu_holders(&blaming);
    else if (cause == JANK_CAUSE_LOCK)
        blame_lock_owner(&blaming, waker);
    else if (cause == JANK_CAUSE_BINDER)
        blame_server(&blaming, waker);
    else if (cause == JANK_CAUSE_GC && moment->span.state == JANK_STATE_RUNNING)
        blame_wholly(&blaming, thread_label(&blaming, moment->thread), TEXT(""));
    else if ((cause == JANK_CAUSE_GC || cause == JANK_CAUSE_SLEEP) && waker)
        blame_waker(&blaming, waker);
    else if (cause == JANK_CAUSE_DISK_IO || cause == JANK_CAUSE_KERNEL_WAIT)
        blame_wholly(&blaming, intern_text(&history->names, (uint32_t)moment->span.detail),
                     TEXT(""));
}
