#include "android/frame_handover.h"

static DrawSign sign_of(const PendingFrame *pending)
{
    if (pending->has_actual)
        return SIGN_TIMELINE;
    if (pending->frame.ui_thread && pending->frame.render_thread)
        return SIGN_DRAW_FRAME;
    return pending->has_view_draw ? SIGN_VIEW_DRAW : SIGN_NONE;
}

static int by_start(const void *left, const void *right)
{
    const Frame *a = &(*(PendingFrame *const *)left)->frame;
    const Frame *b = &(*(PendingFrame *const *)right)->frame;
    if (a->range.ts != b->range.ts)
        return COMPARE(a->range.ts, b->range.ts);
    if (a->process != b->process)
        return COMPARE(a->process->pid, b->process->pid);
    return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->range.end, b->range.end);
}

// Frames of the UI thread end in the order that they start. One that overtakes was drawn by
// RenderThread alone, and a start that equals the expected one (Android 12) tells nothing.
static int64_t next_start(const FrameBuilder *frames, size_t at)
{
    enum { FARTHEST = 64 };
    const Frame *frame = &frames->open.items[at]->frame;
    for (size_t i = at + 1; i < MIN(frames->open.count, at + FARTHEST); i++) {
        const PendingFrame *next = frames->open.items[i];
        Range range = next->frame.range;
        if (range.ts >= frame->range.end)
            break;
        if (next->frame.process == frame->process && next->has_actual &&
            range.ts != next->expected.ts && range.end >= frame->range.end)
            return range.ts;
    }
    return INT64_MAX;
}

// The vsync's counter pauses with the apps, and SurfaceFlinger's frames with the screen's content.
static int64_t timeline_period_ns(FrameBuilder *frames, const PendingFrame *pending)
{
    int64_t ts = pending->frame.range.end;
    int64_t period_ns = vsync_period_ns(frames->vsyncs, ts);
    if (period_ns == 0)
        period_ns = vsync_usual_gap_ns((Ticks){&frames->pages, &frames->presents}, ts);
    int64_t budget_ns = range_ns(pending->expected);
    // No display gives an app less than half a period.
    return period_ns == 0 || (budget_ns > 0 && period_ns > 2 * budget_ns) ? budget_ns : period_ns;
}

static void hand_over(FrameBuilder *frames, size_t at)
{
    PendingFrame *pending = frames->open.items[at];
    Frame *frame = &pending->frame;
    ProcessFrames *app = frame_builder_app(frames, frame->process);
    if (pending->has_actual) {
        frame->period_ns = timeline_period_ns(frames, pending);
        pending_frame_time_by_timeline(pending);
    } else if (frame->ui_thread && frames->best_sign != SIGN_TIMELINE) {
        pending_frame_time_by_vsync(pending, frames->vsyncs, &app->rhythm);
    }
    bool has_slices =
        frame->ui_thread && frame->render_thread && frame->ui_thread->process == frame->process;
    if (!frame->is_surface)
        frame->cpu_ns = has_slices ? MAX(frame->draw.end - frame->ui.ts, -1) : -1;
    frame->is_counted = frame->is_surface || sign_of(pending) == frames->best_sign;
    frame->next_ts = next_start(frames, at);
    frame->display = *frame_builder_display(frames, frame->display_token);
    frame->gpu_waiter = app->gpu_waiter;
    frame->usual_ui_thread = app->ui_thread;
    bool has_any_slices = range_overlap_ns(frames->timeline->thread_slices, frame->range) > 0;
    frame->has_view = frames->has_view && has_any_slices;
    frame->has_gfx = frames->has_gfx && has_any_slices;
    if (frame->is_surface)
        surfaces_add_gpu_wait(frames->timeline, frame);
    if (frame->is_counted)
        present_count_skipped(&frames->layers, frames->timeline, frame);
    frame->is_late |= frame->is_surface && frame->skipped > 0;
    frames->counts.counted += frame->is_counted;
    frames->counts.unjudged += frame->is_counted && frame->is_estimate && !frame->has_budget;
    frames->handler(frames->context, frame);
}

// One process may animate another's layer, as the system's transitions do. The timeline then
// repeats its frame, with the same token and start, for the layer's owner.
static void share_slices(const PendingFrame *drawn, PendingFrame *repeated)
{
    const Frame *from = &drawn->frame;
    Frame *frame = &repeated->frame;
    if (!from->ui_thread || frame->ui_thread || frame->render_thread || !drawn->has_actual ||
        !repeated->has_actual || from->token != frame->token || from->range.ts != frame->range.ts ||
        from->range.ts == drawn->expected.ts)
        return;
    frame->ui_thread = from->ui_thread;
    frame->render_thread = from->render_thread;
    frame->ui = from->ui;
    frame->draw = from->draw;
    repeated->wanted_ts = drawn->wanted_ts;
}

void frame_handover_settle(FrameBuilder *frames, int64_t now_ts)
{
    int64_t settled_ts = now_ts - frame_builder_margin_ns(frames);
    bool in_turn = true;
    size_t kept = 0;
    ARRAY_SORT(&frames->open, by_start);
    for (size_t at = 1; at < frames->open.count; at++) {
        share_slices(frames->open.items[at - 1], frames->open.items[at]);
        share_slices(frames->open.items[at], frames->open.items[at - 1]);
    }
    for (size_t at = 0; at < frames->open.count; at++) {
        PendingFrame *pending = frames->open.items[at];
        // A frame that was expected may yet start, however long its thread is held up.
        bool is_awaited =
            pending->has_expected && !pending->has_actual && !pending->frame.ui_thread;
        int64_t limit_ts = pending->first_ts + FRAME_LONGEST_WINDOW;
        int64_t end = is_awaited ? limit_ts : MAX(pending->frame.range.end, pending->frame.ui.end);
        if (MIN(end, limit_ts) < settled_ts && (in_turn || is_awaited)) {
            hand_over(frames, at);
            frame_builder_close(frames, pending);
            continue;
        }
        in_turn &= is_awaited;
        frames->open.items[kept++] = pending;
    }
    frames->open.count = kept;
}
