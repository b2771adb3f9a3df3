#include "android/frame_path.h"

#include "android/names.h"
#include "blame/waker_path.h"

// A process has few of one name. The limit is for those that start one after another.
enum { MOST_THREADS = 8 };

// After this long without a frame, a process's buffer queue has drained.
#define PAUSE (100 * NS_PER_MS)

FrameContext frame_path_add_history(FrameHistory *history, const Frame *frame)
{
    FrameContext context = {history->late,
                            history->last_end > 0 && frame->due_ts - history->last_end < PAUSE};
    if (frame->is_late) {
        history->late.ts = MAX(history->late.ts, MAX(frame_start_ts(frame), frame->draw.ts));
        history->late.end = MAX(history->late.end, frame->range.end);
    }
    history->last_end = MAX(history->last_end, frame->range.end);
    return context;
}

static int64_t awake_ns(Timeline *timeline, Thread *thread, Range range)
{
    int64_t ns[STATE_COUNT] = {0};
    if (thread)
        states_sum(timeline, thread, range, ns);
    return ns[STATE_RUNNING] + ns[STATE_RUNNABLE] + ns[STATE_UNINTERRUPTIBLE];
}

static bool is_render_thread(Text name)
{
    return android_platform.role(name) == ROLE_RENDERER;
}

// `best`, unless one of the process's threads with such a name was busier.
static Thread *busiest_thread(Timeline *timeline, const Frame *frame, bool (*has_name)(Text name),
                              Thread *best)
{
    int64_t most_ns = awake_ns(timeline, best, frame_window(frame));
    for (size_t i = frame->process->threads.count, tried = 0; i-- > 0 && tried < MOST_THREADS;) {
        Thread *thread = frame->process->threads.items[i];
        if (thread->is_track || !has_name(thread->name))
            continue;
        tried++;
        int64_t ns = awake_ns(timeline, thread, frame_window(frame));
        if (ns > most_ns) {
            best = thread;
            most_ns = ns;
        }
    }
    return best;
}

static Thread *ui_thread_of(Timeline *timeline, const Frame *frame)
{
    if (frame->ui_thread)
        return frame->ui_thread;
    Thread *usual = frame->usual_ui_thread
                        ? frame->usual_ui_thread
                        : timeline_thread(timeline, frame->process->pid, frame->due_ts);
    return busiest_thread(timeline, frame, android_is_animation_thread, usual);
}

// The path is found from its end. `ts` is how far back it reaches so far.
typedef struct {
    Timeline *timeline;
    Window *window;
    Thread *renderer;
    int64_t start_ts, ts;
} PathSearch;

static void go_back_to(PathSearch *search, int64_t ts, int phase, Thread *thread)
{
    ts = MAX(ts, search->window->range.ts);
    if (ts >= search->ts)
        return;
    Window *window = search->window;
    if (window->path.count > 0 && ARRAY_LAST(&window->path)->phase == phase &&
        ARRAY_LAST(&window->path)->thread == thread)
        ARRAY_LAST(&window->path)->range.ts = ts;
    else
        ARRAY_PUSH(&window->path, (Segment){phase,
                                            phase == FRAME_UI ? FRAME_RENDER : phase,
                                            thread,
                                            {ts, search->ts},
                                            !thread,
                                            phase == FRAME_GPU ? CAUSE_GPU : CAUSE_UNKNOWN});
    search->ts = ts;
}

static void go_back_on_ui_thread(PathSearch *search, int64_t ts, Thread *thread)
{
    go_back_to(search, MAX(ts, search->start_ts), FRAME_UI, thread);
    go_back_to(search, ts, FRAME_BEFORE, thread);
}

// With no slices to show the two threads' turns, a sleep that the other ended was a wait for it.
static void follow_wakers(PathSearch *search, Thread *ui_thread, int64_t next_frame_ts)
{
    Timeline *timeline = search->timeline;
    Thread *renderer = search->renderer;
    Thread *thread = renderer;
    while (search->ts > search->window->range.ts) {
        Span span = states_at(timeline, thread, search->ts - 1);
        Thread *other = thread == renderer ? ui_thread : renderer;
        bool waited = other && span.state == STATE_SLEEPING && span.range.end == search->ts &&
                      states_was_woken_by(timeline, &span, other);
        if (waited && thread == renderer && search->ts > next_frame_ts) {
            // What woke it was a later frame, so it was done with this one.
            search->window->path.count = 0;
            search->ts = search->window->range.end;
            go_back_to(search, span.range.ts, FRAME_GPU, NULL);
            continue;
        }
        if (waited) {
            thread = other;
            span = states_at(timeline, thread, search->ts - 1);
        }
        if (thread == renderer)
            go_back_to(search, span.range.ts, FRAME_RENDER, thread);
        else
            go_back_on_ui_thread(search, span.range.ts, thread);
    }
}

// When the UI thread was done with a frame whose drawing the trace does not show.
static int64_t ui_end(Timeline *timeline, const Frame *frame, Thread *ui_thread, int64_t end)
{
    if (frame->ui_thread)
        return frame->ui.end;
    end = MIN(end, frame->next_ts);
    Span last = ui_thread ? states_at(timeline, ui_thread, end - 1) : (Span){0};
    return last.state == STATE_SLEEPING && last.range.end > end ? last.range.ts : end;
}

// A frame's buffer is queued by the time that RenderThread falls asleep. The rest is the GPU's.
static int64_t render_end(Timeline *timeline, const Frame *frame, Thread *renderer, int64_t end)
{
    if (frame->render_thread)
        return frame->draw.end;
    Span last = states_at(timeline, renderer, end - 1);
    return last.state == STATE_SLEEPING ? last.range.ts : end;
}

// Whether the segment's first part counts as a late frame's although no slice says so. On
// RenderThread that is a guess, which is made only if it accounts for the overrun.
static bool may_be_earlier(const Frame *frame, FrameContext context, int phase)
{
    if (phase == FRAME_RENDER)
        return !frame->render_thread && frame->overrun_ns <= context.late.end - frame->due_ts;
    return phase == FRAME_GPU || (phase == FRAME_BEFORE && !frame->ui_thread);
}

// Puts the segments in the order of time, and splits off what was spent behind a late frame.
static void finish_path(Window *window, const Frame *frame, FrameContext context)
{
    size_t count = window->path.count;
    for (size_t i = count; i-- > 0;) {
        Segment segment = window->path.items[i];
        Range behind = {segment.range.ts, MIN(context.late.end, segment.range.end)};
        if (may_be_earlier(frame, context, segment.phase) && behind.end > behind.ts) {
            ARRAY_PUSH(&window->path,
                       (Segment){segment.phase, 0, segment.thread, behind, true, CAUSE_KNOCK_ON});
            segment.range.ts = behind.end;
        }
        ARRAY_PUSH(&window->path, segment);
    }
    window->path.count -= count;
    if (count > 0)
        memmove(window->path.items, window->path.items + count,
                window->path.count * sizeof(Segment));
}

void frame_path_find(Window *window, Timeline *timeline, const Frame *frame, FrameContext context)
{
    Range range = frame_window(frame);
    if (frame->is_surface) {
        Range drawing = {range.ts, MIN(frame->draw.end, range.end)};
        window_of_thread(window, frame->render_thread, range);
        window->path.count = 0;
        window->open_ts = range.ts;
        window->has_buffers = context.is_steady;
        waker_path_add(window, timeline,
                       (WakerSearch){frame->render_thread, drawing, FRAME_RENDER, FRAME_UI, true});
        if (drawing.end < range.end)
            ARRAY_PUSH(&window->path,
                       (Segment){FRAME_GPU, 0, NULL, {drawing.end, range.end}, true, CAUSE_GPU});
        return;
    }
    // Graphics drivers start helpers that inherit the name, so the busiest one is the real one.
    Thread *renderer = frame->render_thread
                           ? frame->render_thread
                           : busiest_thread(timeline, frame, is_render_thread, NULL);
    Thread *ui_thread = ui_thread_of(timeline, frame);
    *window = (Window){.range = range,
                       .path = {window->path.items, 0, window->path.capacity},
                       .owner = frame->ui_thread,
                       .renderer = frame->render_thread,
                       .gpu_waiter = frame->gpu_waiter,
                       .earlier_ts = MIN(frame_start_ts(frame), context.late.ts + 1),
                       .open_ts = range.ts,
                       .has_buffers = context.is_steady};
    // Without a doFrame, a sleep counts if it began within the frame and RenderThread went on.
    if (!frame->ui_thread)
        window->idle_ts = renderer ? range.ts + 1 : INT64_MAX;
    PathSearch search = {timeline, window, renderer, frame_start_ts(frame), range.end};
    if (renderer)
        go_back_to(&search, render_end(timeline, frame, renderer, range.end), FRAME_GPU, NULL);
    else
        go_back_to(&search, ui_end(timeline, frame, ui_thread, range.end), FRAME_RENDER, NULL);
    if (frame->render_thread)
        go_back_to(&search, frame->draw.ts, FRAME_RENDER, renderer);
    if (renderer && renderer->states.count > 0 && !(frame->ui_thread && frame->render_thread))
        follow_wakers(&search, ui_thread, frame->render_thread ? INT64_MAX : frame->next_ts);
    go_back_on_ui_thread(&search, frame->due_ts, ui_thread);
    finish_path(window, frame, context);
}
