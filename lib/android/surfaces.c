#include "android/surfaces.h"

#include "android/names.h"
#include "blame/waker_path.h"
#include "blame/walk.h"

// A thread with fewer buffers shows a still image, and has no rhythm to be late for.
enum { FEWEST_BUFFERS = 4 };

// Without thread states, a longer time between two buffers is taken for a pause.
#define LONGEST_STALL (250 * NS_PER_MS)

// How far the start of a wait for the GPU may lie from the end of its queueBuffer.
#define GPU_WAIT_SLACK (1 * NS_PER_MS)

// A frame that starts as the one before it ends has no deadline of its own, and may take this many
// budgets. With its waits for a free buffer, any frame may take the second figure.
#define MOST_BUDGETS_IN_A_ROW 1.25
#define MOST_BUDGETS_WITH_WAITS 1.75

static Surface *surface_of(Surfaces *surfaces, Thread *thread)
{
    return KEYED_AT(&surfaces->of_threads, &(Surface){.key = thread->number, .thread = thread});
}

void surfaces_add_draw_frame(Surfaces *surfaces, Thread *thread)
{
    surface_of(surfaces, thread)->has_draw_frames = true;
}

void surfaces_add_queue(Surfaces *surfaces, Thread *thread, const Slice *queue)
{
    Timeline *timeline = surfaces->timeline;
    if (android_is_compositor(thread->process) ||
        android_platform.role(thread->name) == ROLE_SERVER)
        return;
    // The slice may be repeated inside itself, and a doFrame that draws in software has one too.
    for (uint32_t at = queue->parent; at != SLICE_NONE;) {
        Slice outer = thread_slice(timeline, thread, at);
        int64_t token;
        LandmarkType type = android_landmark(timeline_text(timeline, outer.pattern), &token);
        if (type == LANDMARK_QUEUE_BUFFER || type == LANDMARK_VIEW_DRAW)
            return;
        at = outer.parent;
    }
    Track *queued = &surface_of(surfaces, thread)->queued;
    if (queued->count == 0 ||
        TRACK_AT(&surfaces->pages, queued, Point, queued->count - 1).ts < queue->range.end)
        TRACK_ADD(&surfaces->pages, queued, Point)->ts = queue->range.end;
}

// The app's own rhythm, which may be several refreshes to a frame.
static int64_t budget_ns(Surfaces *surfaces, Surface *surface, int64_t ts, int64_t period_ns)
{
    int64_t usual_ns = vsync_usual_gap_ns((Ticks){&surfaces->pages, &surface->queued}, ts);
    if (period_ns == 0 || usual_ns == 0)
        return MAX(period_ns, usual_ns);
    return MAX((usual_ns + period_ns / 2) / period_ns, 1) * period_ns;
}

// The start of the outermost slice that ends with the frame.
static int64_t last_slice_ts(Timeline *timeline, Thread *thread, Range gap)
{
    int64_t ts = gap.end;
    for (uint32_t at = thread_slice_at(timeline, thread, gap.end - 1); at != SLICE_NONE;) {
        Slice slice = thread_slice(timeline, thread, at);
        ts = slice.range.ts >= gap.ts ? slice.range.ts : ts;
        at = slice.parent;
    }
    return ts;
}

// A frame starts when its threads stop being idle or, if they never were for long, at once.
static int64_t start_ts(Surfaces *surfaces, Thread *thread, Range gap, bool is_first)
{
    Timeline *timeline = surfaces->timeline;
    if (states_at(timeline, thread, gap.end - 1).state == STATE_UNRECORDED)
        return is_first || range_ns(gap) > LONGEST_STALL ? last_slice_ts(timeline, thread, gap)
                                                         : gap.ts;
    surfaces->window.path.count = 0;
    int64_t work_ts =
        waker_path_add(&surfaces->window, timeline, (WakerSearch){thread, gap, 0, 0, true});
    bool is_told = work_ts < gap.end && (work_ts > gap.ts || !is_first);
    return is_told ? work_ts : last_slice_ts(timeline, thread, gap);
}

static int64_t buffer_wait_ns(Timeline *timeline, Thread *thread, Range range)
{
    Engine engine = android_engine(timeline);
    int64_t ns = 0;
    for (Walk walk = walk_begin(&engine, thread, range, range.ts, 0); walk_next(&walk);)
        if (walk.piece.level->awaits_buffer && !states_is_awake(walk.piece.span.state))
            ns += range_ns(walk.piece.range);
    engine_free(&engine);
    return ns;
}

bool surfaces_next_frame(Surfaces *surfaces, Thread *thread, int64_t ts, Ticks vsyncs, Frame *frame)
{
    Surface *surface = surface_of(surfaces, thread);
    size_t next = surface->next;
    if (surface->has_draw_frames || surface->queued.count < FEWEST_BUFFERS ||
        next == surface->queued.count)
        return false;
    Range gap = {
        next ? TRACK_AT(&surfaces->pages, &surface->queued, Point, next - 1).ts : INT64_MIN, 0};
    if (gap.ts > ts)
        return false;
    gap.end = TRACK_AT(&surfaces->pages, &surface->queued, Point, surface->next++).ts;
    gap.ts = MAX(gap.ts, gap.end - FRAME_LONGEST_WINDOW);
    Range range = {start_ts(surfaces, thread, gap, next == 0), gap.end};
    *frame = (Frame){.process = thread->process,
                     .token = NO_TOKEN,
                     .id = range.ts,
                     .range = range,
                     .due_ts = range.ts,
                     .is_estimate = true,
                     .is_surface = true,
                     .render_thread = thread,
                     .draw = range,
                     .first_draw = range,
                     .queued = {range.ts, range.end},
                     .next_ts = INT64_MAX,
                     .period_ns = vsync_period_ns(vsyncs, range.ts)};
    frame->budget_ns = budget_ns(surfaces, surface, range.end, frame->period_ns);
    frame->has_budget = frame->budget_ns > 0;
    frame->overrun_ns = range_ns(range) - frame->budget_ns;
    frame->cpu_ns = range_ns(range) - buffer_wait_ns(surfaces->timeline, thread, range);
    double budget = (double)frame->budget_ns;
    frame->is_late =
        frame->has_budget &&
        ((double)frame->cpu_ns > budget * (range.ts == gap.ts ? MOST_BUDGETS_IN_A_ROW : 1) ||
         (double)range_ns(range) > budget * MOST_BUDGETS_WITH_WAITS);
    return true;
}

// The wait starts as the buffer is queued or, if the one before still goes on, after that.
void surfaces_add_gpu_wait(Timeline *timeline, Frame *frame)
{
    Thread *waiter = frame->gpu_waiter;
    int64_t queued_ts = frame->draw.end;
    size_t at = waiter ? thread_slice_from(timeline, waiter, queued_ts - GPU_WAIT_SLACK) : 0;
    if (!waiter || at == waiter->slices.count)
        return;
    int64_t free_ts = at > 0 ? thread_slice(timeline, waiter, at - 1).range.end : queued_ts;
    Range wait = thread_slice(timeline, waiter, at).range;
    if (wait.ts - GPU_WAIT_SLACK > MAX(queued_ts, free_ts) || wait.end <= queued_ts ||
        wait.end > frame->range.ts + FRAME_LONGEST_WINDOW)
        return;
    frame->overrun_ns += wait.end - queued_ts;
    frame->range.end = wait.end;
}

void surfaces_free(Surfaces *surfaces)
{
    for (size_t i = 0; i < surfaces->of_threads.count; i++)
        track_free(&surfaces->of_threads.items[i].queued);
    KEYED_FREE(&surfaces->of_threads);
    track_free_store(&surfaces->pages);
    free(surfaces->window.path.items);
}
