#include "jank/route.h"

// A process has few. The limit is for those that start one after another.
enum { RECENT_RENDER_THREADS = 8 };

static bool is_awake(JankSpan span)
{
    return span.state != JANK_STATE_SLEEPING && span.state != JANK_STATE_UNRECORDED;
}

// Without sched_waking, it is taken for the waker if it was awake just before.
static bool was_woken_by(const JankThread *sleeper, JankSpan sleep, const JankThread *other)
{
    int32_t waker = jank_waker(sleeper, sleep);
    if (waker != JANK_NO_ID)
        return waker == other->tid;
    JankSpan last = jank_span_at(other, sleep.end - 1);
    return is_awake(last) ||
           (last.state == JANK_STATE_SLEEPING && last.ts > MAX(sleep.ts, sleep.end - JANK_MS / 2));
}

static int64_t awake_ns(const JankThread *thread, JankRange range)
{
    int64_t ns = 0;
    for (int64_t ts = range.ts; ts < range.end;) {
        JankSpan span = jank_span_at(thread, ts);
        ns += is_awake(span) ? MIN(span.end, range.end) - ts : 0;
        ts = span.end;
    }
    return ns;
}

// Graphics drivers start helpers that inherit the name, so the busiest one is the real one.
static const JankThread *render_thread_of(const JankFrame *frame, JankRange range)
{
    if (frame->render_thread)
        return frame->render_thread;
    const JankThread *busiest = NULL;
    int64_t most_ns = 0;
    size_t count = frame->process->render_threads.count;
    for (size_t i = count - MIN(count, RECENT_RENDER_THREADS); i < count; i++) {
        const JankThread *thread = frame->process->render_threads.items[i];
        int64_t ns = awake_ns(thread, range);
        if (ns > most_ns) {
            busiest = thread;
            most_ns = ns;
        }
    }
    return busiest;
}

const JankThread *jank_route_awaited_renderer(const JankFrame *frame, const JankThread *ui_thread,
                                              JankSpan sleep, bool is_marked)
{
    const JankThread *renderer = frame->render_thread;
    if (!renderer || renderer == ui_thread)
        return NULL;
    if (sleep.state == JANK_STATE_UNRECORDED)
        return is_marked ? renderer : NULL;
    return is_marked || was_woken_by(ui_thread, sleep, renderer) ? renderer : NULL;
}

// The route is found from its end. `ts` is how far back it reaches so far.
typedef struct {
    JankRoute *route;
    JankRange window;
    int64_t start_ts, ts;
} Search;

static void go_back_to(Search *search, int64_t ts, JankPhase phase, const JankThread *thread)
{
    ts = MAX(ts, search->window.ts);
    if (ts >= search->ts)
        return;
    JankLeg *next = search->route->legs.count ? ARRAY_LAST(&search->route->legs) : NULL;
    if (next && next->phase == phase && next->thread == thread)
        next->range.ts = ts;
    else
        ARRAY_PUSH(&search->route->legs, (JankLeg){phase, thread, {ts, search->ts}});
    search->ts = ts;
}

static void go_back_on_ui_thread(Search *search, int64_t ts, const JankThread *thread)
{
    go_back_to(search, MAX(ts, search->start_ts), JANK_PHASE_UI, thread);
    go_back_to(search, ts, JANK_PHASE_BEFORE, thread);
}

// With no slices to show the two threads' turns, a sleep that the other ended was a wait for it.
static void follow_wakers(Search *search, const JankThread *ui_thread, int64_t next_frame_ts)
{
    const JankThread *renderer = search->route->renderer;
    const JankThread *thread = renderer;
    while (search->ts > search->window.ts) {
        JankSpan span = jank_span_at(thread, search->ts - 1);
        const JankThread *other = thread == renderer ? ui_thread : renderer;
        bool waited = other && span.state == JANK_STATE_SLEEPING && span.end == search->ts &&
                      was_woken_by(thread, span, other);
        if (waited && thread == renderer && search->ts > next_frame_ts) {
            // What woke it was a later frame, so it was done with this one.
            search->route->legs.count = 0;
            search->ts = search->window.end;
            go_back_to(search, span.ts, JANK_PHASE_GPU, NULL);
            continue;
        }
        if (waited) {
            thread = other;
            span = jank_span_at(thread, search->ts - 1);
        }
        if (thread == renderer)
            go_back_to(search, span.ts, JANK_PHASE_RENDER, thread);
        else
            go_back_on_ui_thread(search, span.ts, thread);
    }
}

// When the UI thread was done with a frame whose drawing the trace does not show.
static int64_t ui_end(const JankFrame *frame, const JankThread *ui_thread, int64_t end)
{
    if (frame->ui_thread)
        return frame->ui.end;
    end = MIN(end, frame->next_ts);
    JankSpan last = ui_thread ? jank_span_at(ui_thread, end - 1) : (JankSpan){0};
    return last.state == JANK_STATE_SLEEPING && last.end > end ? last.ts : end;
}

// A frame's buffer is queued by the time that RenderThread falls asleep. The rest is the GPU's.
static int64_t render_end(const JankFrame *frame, const JankThread *renderer, int64_t end)
{
    if (frame->render_thread)
        return frame->draw.end;
    JankSpan last = jank_span_at(renderer, end - 1);
    return last.state == JANK_STATE_SLEEPING ? last.ts : end;
}

static void reverse(JankRoute *route)
{
    for (size_t i = 0; i < route->legs.count / 2; i++) {
        JankLeg leg = route->legs.items[i];
        route->legs.items[i] = route->legs.items[route->legs.count - 1 - i];
        route->legs.items[route->legs.count - 1 - i] = leg;
    }
}

void jank_route_find(JankRoute *route, const JankHistory *history, const JankFrame *frame)
{
    int64_t end = jank_frame_window(frame).end;
    Search search = {route, jank_frame_window(frame), jank_frame_start_ts(frame), end};
    const JankThread *renderer = render_thread_of(frame, jank_frame_window(frame));
    const JankThread *ui_thread = frame->ui_thread;
    if (!ui_thread)
        ui_thread = jank_history_find_thread(history, frame->process->pid);
    route->legs.count = 0;
    route->renderer = renderer;
    if (renderer)
        go_back_to(&search, render_end(frame, renderer, end), JANK_PHASE_GPU, NULL);
    else
        go_back_to(&search, ui_end(frame, ui_thread, end), JANK_PHASE_RENDER, NULL);
    if (frame->render_thread)
        go_back_to(&search, frame->draw.ts, JANK_PHASE_RENDER, renderer);
    if (renderer && renderer->spans.count > 0 && !(frame->ui_thread && frame->render_thread))
        follow_wakers(&search, ui_thread, frame->render_thread ? INT64_MAX : frame->next_ts);
    go_back_on_ui_thread(&search, frame->due_ts, ui_thread);
    reverse(route);
}
