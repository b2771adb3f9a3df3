#include "android/frame_slices.h"

#include "android/names.h"

// A thread that pauses for less than this between two slices is busy throughout.
#define LONGEST_PAUSE (NS_PER_MS / 2)

// A thread that has had no doFrame for this long is not animating.
#define LONGEST_ANIMATION_PAUSE (250 * NS_PER_MS)

// When the run of slices began that leads up to this one with no pause, but not before `since_ts`.
// A slice around it does not count: the thread was free to start the frame.
static int64_t busy_since(Timeline *timeline, Thread *thread, Range range, int64_t since_ts)
{
    int64_t busy_ts = range.ts;
    for (size_t at = thread_slice_from(timeline, thread, range.ts);
         at-- > 0 && busy_ts > since_ts;) {
        Slice slice = thread_slice(timeline, thread, at);
        for (Slice outer;
             slice.parent != SLICE_NONE &&
             (outer = thread_slice(timeline, thread, slice.parent)).range.end < range.end;
             slice = outer)
            at = slice.parent;
        if (slice.range.end >= range.end || busy_ts - slice.range.end >= LONGEST_PAUSE)
            break;
        busy_ts = range_ns(slice.range) > 0 ? slice.range.ts : busy_ts;
    }
    return MAX(busy_ts, since_ts);
}

// The doFrame that is under way at `ts`: on that thread, or on any if it is NULL.
static PendingFrame *enclosing_pending(const ProcessFrames *app, Thread *thread, int64_t ts)
{
    for (size_t i = 0; i < RECENT_FRAMES; i++) {
        PendingFrame *pending = app->recent[i];
        if (pending && ts < pending->frame.ui.end &&
            (!thread || pending->frame.ui_thread == thread))
            return pending;
    }
    return NULL;
}

static void add_do_frame(FrameBuilder *frames, Thread *thread, Range range, int64_t token)
{
    ProcessFrames *app = frame_builder_app(frames, thread->process);
    PendingFrame *pending = frame_builder_open(frames, thread->process, token, range.ts);
    // Two UI threads of a process can share a vsync. The one that takes longer holds the frame up.
    if (pending->frame.ui_thread && pending->frame.ui.end >= range.end)
        return;
    ThreadFrames *latest = ARRAY_AT(&frames->threads, thread->number);
    pending->wanted_ts = busy_since(frames->timeline, thread, range,
                                    MIN(MAX(latest->frame_ts, latest->request_ts), range.ts));
    latest->frame_ts = range.ts;
    pending->frame.ui_thread = app->ui_thread = thread;
    pending->frame.ui = range;
    pending_frame_extend(pending, range.end);
    for (size_t i = RECENT_FRAMES - 1; i > 0; i--)
        app->recent[i] = app->recent[i - 1];
    app->recent[0] = pending;
    app->rhythm.pages = &frames->pages;
    if (frames->best_sign != SIGN_TIMELINE)
        TRACK_ADD(&frames->pages, &app->rhythm.do_frames, Point)->ts = range.ts;
}

// From here on both tokens lead to the doFrame's frame, which takes over the rows of the other.
static void resync(FrameBuilder *frames, PendingFrame *pending, int64_t token)
{
    Process *process = pending->frame.process;
    PendingFrame *twin = frame_builder_find(frames, process, token);
    if (token == NO_TOKEN || pending->tokens[1] != NO_TOKEN || twin == pending)
        return;
    pending->tokens[1] = token;
    map_put(&frame_builder_app(frames, process)->slot_of_token, (uint64_t)token, pending->slot);
    if (twin)
        pending_frame_take_rows(pending, twin);
}

static void add_draw(FrameBuilder *frames, Thread *thread, Range range, int64_t token)
{
    frames->best_sign = MAX(frames->best_sign, SIGN_DRAW_FRAME);
    PendingFrame *pending = frame_builder_find(frames, thread->process, token);
    if (!pending && (token == NO_TOKEN || frames->best_sign != SIGN_TIMELINE))
        pending = enclosing_pending(frame_builder_app(frames, thread->process), NULL, range.ts);
    if (!pending)
        return;
    if (!pending->frame.render_thread)
        pending->frame.first_draw = range;
    ARRAY_AT(&frames->threads, thread->number)->drawing = pending;
    pending->frame.render_thread = thread;
    pending->frame.draw = range;
    pending_frame_extend(pending, range.end);
}

static void add_gpu_wait(ProcessFrames *app, Thread *thread, Range range)
{
    app->gpu_waiter = thread;
    pending_frame_give_gpu_wait(app->recent, RECENT_FRAMES, range, app->gpu_end);
    app->gpu_end = range.end;
}

void frame_slices_open_surface(FrameBuilder *frames, Thread *thread, int64_t ts)
{
    Frame frame;
    if (surfaces_next_frame(&frames->surfaces, thread, ts, frames->vsyncs, &frame))
        frame_builder_open(frames, thread->process, NO_TOKEN, frame.range.ts)->frame = frame;
}

static void add_queue(FrameBuilder *frames, Thread *thread, Range range)
{
    PendingFrame *drawing = ARRAY_AT(&frames->threads, thread->number)->drawing;
    Frame *frame = drawing ? &drawing->frame : NULL;
    if (frame && frame->render_thread == thread && range.ts < frame->draw.end)
        frame->queued = (Range){frame->queued.end ? frame->queued.ts : range.ts, range.end};
    frame_slices_open_surface(frames, thread, range.end);
}

// A doFrame whose end was lost lasts as long as the slices that follow each other inside it.
static int64_t end_of_unended(Timeline *timeline, Thread *thread, uint32_t position)
{
    Slice do_frame = thread_slice(timeline, thread, position);
    int64_t end = do_frame.range.ts;
    for (size_t at = position + 1; at < thread->slices.count;
         at = thread_slice_from(timeline, thread, end)) {
        Slice slice = thread_slice(timeline, thread, at);
        if (slice.range.end == SLICE_OPEN || slice.pattern == do_frame.pattern ||
            (at > position + 1 && slice.range.ts - end >= LONGEST_PAUSE))
            return slice.range.end == SLICE_OPEN && at == position + 1 ? do_frame.range.ts : end;
        end = MAX(slice.range.end, slice.range.ts + 1);
    }
    return end;
}

void frame_slices_add(FrameBuilder *frames, Landmark at)
{
    Thread *thread = frames->timeline->threads.items[at.thread];
    Slice slice = thread_slice(frames->timeline, thread, at.slice);
    Range range = slice.range;
    int64_t token;
    LandmarkType landmark = android_landmark(thread_slice_name(frames->timeline, &slice), &token);
    if (landmark == LANDMARK_DO_FRAME && range.end == SLICE_OPEN)
        range.end = end_of_unended(frames->timeline, thread, at.slice);
    if (!thread->process || thread->is_track || range.end == SLICE_OPEN || range_ns(range) == 0)
        return;
    ThreadFrames *latest = ARRAY_AT(&frames->threads, thread->number);
    ProcessFrames *app = frame_builder_app(frames, thread->process);
    PendingFrame *enclosing = enclosing_pending(app, thread, range.ts);
    if (landmark == LANDMARK_DO_FRAME && !enclosing)
        add_do_frame(frames, thread, range, token);
    else if (landmark == LANDMARK_RESYNC && enclosing)
        resync(frames, enclosing, token);
    else if (landmark == LANDMARK_VIEW_DRAW && enclosing)
        enclosing->has_view_draw = true;
    else if (landmark == LANDMARK_VSYNC_REQUEST && latest->request_ts <= latest->frame_ts)
        latest->request_ts = range.ts;
    else if (landmark == LANDMARK_DRAW_FRAME)
        add_draw(frames, thread, range, token);
    else if (landmark == LANDMARK_GPU_WAIT)
        add_gpu_wait(app, thread, range);
    else if (landmark == LANDMARK_QUEUE_BUFFER)
        add_queue(frames, thread, range);
    // An activity's first frame cannot be wanted before there is an activity.
    else if (landmark == LANDMARK_LAUNCH &&
             (latest->frame_ts == 0 || range.ts - latest->frame_ts > LONGEST_ANIMATION_PAUSE))
        latest->request_ts = MAX(latest->request_ts, range.end);
}
