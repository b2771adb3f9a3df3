#include "android/frames.h"

#include "android/names.h"
#include "android/pending_frame.h"
#include "android/present.h"
#include "android/surfaces.h"

enum { RECENT_FRAMES = 8 };

// How far a frame's rows may lie outside it. With no timeline it takes more of the trace to find
// when the frame was due, and the vsync period.
#define TIMELINE_MARGIN (200 * NS_PER_MS)
#define ESTIMATE_MARGIN (1000 * NS_PER_MS)

// A thread that pauses for less than this between two slices is busy throughout.
#define LONGEST_PAUSE (NS_PER_MS / 2)

// A thread that has had no doFrame for this long is not animating.
#define LONGEST_ANIMATION_PAUSE (250 * NS_PER_MS)

// What shows that a frame was drawn. Frames count only by the best sign that the trace has.
typedef enum { SIGN_NONE, SIGN_VIEW_DRAW, SIGN_DRAW_FRAME, SIGN_TIMELINE } DrawSign;

typedef struct {
    Map slot_of_token;
    PendingFrame *recent[RECENT_FRAMES]; // those with a doFrame, newest first; NULL once settled
    FrameRhythm rhythm;
    int64_t gpu_end;
    Thread *gpu_waiter, *ui_thread;
} ProcessFrames;

typedef struct {
    int64_t frame_ts, request_ts; // its latest doFrame, and first vsync request since
    PendingFrame *drawing;        // whose DrawFrame it began last
} ThreadFrames;

// Tokens count up, so a table indexed by their low bits holds the latest half minute at 120 Hz.
enum { DISPLAY_FRAMES = 1 << 12 };

#define SETTLE_INTERVAL (50 * NS_PER_MS)

typedef struct {
    Timeline *timeline;
    FrameHandler handler;
    void *context;
    ARRAY(ProcessFrames) apps;
    ARRAY(PendingFrame *) slots, open;
    ARRAY(uint32_t) free_slots;
    ARRAY(ThreadFrames) threads;
    ARRAY(DisplayFrame) displays;
    Ticks vsyncs;
    Track presents; // Points: when each display frame was expected
    PageStore pages;
    Surfaces surfaces;
    Displays layers;
    bool has_view, has_gfx;
    DrawSign best_sign;
    FrameCounts counts;
} FrameBuilder;

static int64_t margin_of(const FrameBuilder *frames)
{
    return frames->best_sign == SIGN_TIMELINE ? TIMELINE_MARGIN : ESTIMATE_MARGIN;
}

static ProcessFrames *app_of(FrameBuilder *frames, const Process *process)
{
    return ARRAY_AT(&frames->apps, process->number);
}

static PendingFrame *find_pending(FrameBuilder *frames, const Process *process, int64_t token)
{
    uint32_t slot = map_get(&app_of(frames, process)->slot_of_token, (uint64_t)token);
    return slot == MAP_ABSENT ? NULL : frames->slots.items[slot];
}

static PendingFrame *open_pending(FrameBuilder *frames, Process *process, int64_t token, int64_t ts)
{
    PendingFrame *pending = find_pending(frames, process, token);
    if (pending)
        return pending;
    if (frames->free_slots.count == 0) {
        ARRAY_PUSH(&frames->free_slots, (uint32_t)frames->slots.count);
        ARRAY_PUSH(&frames->slots, NEW(PendingFrame));
    }
    uint32_t slot = frames->free_slots.items[--frames->free_slots.count];
    pending = frames->slots.items[slot];
    *pending = (PendingFrame){
        .frame = {.process = process,
                  .token = token,
                  .id = token,
                  .range = {ts, ts},
                  .next_ts = INT64_MAX},
        .slot = slot,
        .first_ts = ts,
        .tokens = {token, NO_TOKEN},
        .lookback_ns = margin_of(frames),
    };
    if (token != NO_TOKEN)
        map_put(&app_of(frames, process)->slot_of_token, (uint64_t)token, slot);
    ARRAY_PUSH(&frames->open, pending);
    return pending;
}

static void close_pending(FrameBuilder *frames, PendingFrame *pending)
{
    ProcessFrames *app = app_of(frames, pending->frame.process);
    pending->frame.render_thread = NULL; // its thread may still point to it
    for (size_t i = 0; i < COUNT_OF(pending->tokens); i++)
        if (find_pending(frames, pending->frame.process, pending->tokens[i]) == pending)
            map_remove(&app->slot_of_token, (uint64_t)pending->tokens[i]);
    for (size_t i = 0; i < RECENT_FRAMES; i++)
        if (app->recent[i] == pending)
            app->recent[i] = NULL;
    buffer_free(&pending->frame.type_names);
    ARRAY_PUSH(&frames->free_slots, pending->slot);
}

static DisplayFrame *display_frame(FrameBuilder *frames, int64_t token)
{
    DisplayFrame *display = ARRAY_AT(&frames->displays, (uint64_t)token % DISPLAY_FRAMES);
    if (display->token != token)
        *display = (DisplayFrame){.token = token};
    return display;
}

// The kernel keeps only the last 15 bytes of an app's name, and a layer may have all of it.
static void name_by_layer(Process *process, Text layer)
{
    if (process->name.size > 0 && !process->has_thread_name)
        return;
    Text owner = android_layer_owner(layer);
    if (text_equal(text_from(owner, owner.size - MIN(process->name.size, owner.size)),
                   process->name)) {
        process->name = owner;
        process->has_thread_name = false;
    }
}

static void add_row(FrameBuilder *frames, const TimelineFrame *row)
{
    if (row->is_open && !row->is_actual)
        return;
    frames->best_sign = SIGN_TIMELINE;
    if (!row->process) {
        DisplayFrame *display = display_frame(frames, row->token);
        *(row->is_actual ? &display->actual : &display->expected) = row->range;
        Ticks presents = {&frames->pages, &frames->presents};
        if (!row->is_actual &&
            (frames->presents.count == 0 ||
             vsync_tick_ts(presents, frames->presents.count - 1) < row->range.end))
            TRACK_ADD(&frames->pages, &frames->presents, Point)->ts = row->range.end;
        return;
    }
    name_by_layer(row->process, timeline_text(frames->timeline, row->layer));
    if (row->token != NO_TOKEN)
        pending_frame_add_row(open_pending(frames, row->process, row->token, row->range.ts), row,
                              timeline_text(frames->timeline, row->jank_type));
}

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
    ProcessFrames *app = app_of(frames, thread->process);
    PendingFrame *pending = open_pending(frames, thread->process, token, range.ts);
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
    PendingFrame *twin = find_pending(frames, process, token);
    if (token == NO_TOKEN || pending->tokens[1] != NO_TOKEN || twin == pending)
        return;
    pending->tokens[1] = token;
    map_put(&app_of(frames, process)->slot_of_token, (uint64_t)token, pending->slot);
    if (twin)
        pending_frame_take_rows(pending, twin);
}

static void add_draw(FrameBuilder *frames, Thread *thread, Range range, int64_t token)
{
    frames->best_sign = MAX(frames->best_sign, SIGN_DRAW_FRAME);
    PendingFrame *pending = find_pending(frames, thread->process, token);
    if (!pending && (token == NO_TOKEN || frames->best_sign != SIGN_TIMELINE))
        pending = enclosing_pending(app_of(frames, thread->process), NULL, range.ts);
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

static void open_surface_frame(FrameBuilder *frames, Thread *thread, int64_t ts)
{
    Frame frame;
    if (surfaces_next_frame(&frames->surfaces, thread, ts, frames->vsyncs, &frame))
        open_pending(frames, thread->process, NO_TOKEN, frame.range.ts)->frame = frame;
}

static void add_queue(FrameBuilder *frames, Thread *thread, Range range)
{
    PendingFrame *drawing = ARRAY_AT(&frames->threads, thread->number)->drawing;
    Frame *frame = drawing ? &drawing->frame : NULL;
    if (frame && frame->render_thread == thread && range.ts < frame->draw.end)
        frame->queued = (Range){frame->queued.end ? frame->queued.ts : range.ts, range.end};
    open_surface_frame(frames, thread, range.end);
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

static void add_landmark(FrameBuilder *frames, Landmark at)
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
    ProcessFrames *app = app_of(frames, thread->process);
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
    ProcessFrames *app = app_of(frames, frame->process);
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
    frame->display = *display_frame(frames, frame->display_token);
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

// Hands over the frames that are complete at `now_ts`.
static void settle(FrameBuilder *frames, int64_t now_ts)
{
    int64_t settled_ts = now_ts - margin_of(frames);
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
            close_pending(frames, pending);
            continue;
        }
        in_turn &= is_awaited;
        frames->open.items[kept++] = pending;
    }
    frames->open.count = kept;
}

void frames_require_some(const Timeline *timeline, FrameCounts counts)
{
    const char *file_name = timeline->source->name;
    if (timeline->thread_slices.end == 0)
        source_require(timeline->source, "timeline", "run pftrace2tsv without -k and -c");
    if (counts.counted == 0)
        fail("%s: the trace has no frames; record while the app draws, with the data source "
             "android.surfaceflinger.frametimeline (Android 12 and later) and the atrace "
             "categories gfx and view",
             file_name);
    const char *remedy = "record the atrace category gfx, which has the counter VSYNC-app";
    if (counts.unjudged == counts.counted)
        fail("%s: the trace has no frame timeline, and too few frames to show the vsync period; %s",
             file_name, remedy);
    if (counts.unjudged > 0)
        warning("the vsync period is unknown for %zu frames, so none of them counts as late; %s",
                counts.unjudged, remedy);
}

static void free_builder(FrameBuilder *frames)
{
    for (size_t i = 0; i < frames->slots.count; i++) {
        buffer_free(&frames->slots.items[i]->frame.type_names);
        free(frames->slots.items[i]);
    }
    for (size_t i = 0; i < frames->apps.count; i++) {
        map_free(&frames->apps.items[i].slot_of_token);
        track_free(&frames->apps.items[i].rhythm.do_frames);
    }
    free(frames->apps.items);
    free(frames->slots.items);
    free(frames->open.items);
    free(frames->free_slots.items);
    free(frames->threads.items);
    free(frames->displays.items);
    track_free(&frames->presents);
    track_free_store(&frames->pages);
    surfaces_free(&frames->surfaces);
    present_free(&frames->layers);
}

static Track *vsync_track(Timeline *timeline, Track *none)
{
    Track *best = none;
    for (size_t i = 0; i < timeline->counters.count; i++) {
        Counter *counter = &timeline->counters.items[i];
        if (text_is(timeline_text(timeline, counter->series.name), "VSYNC-app") &&
            counter->points.count > best->count)
            best = &counter->points;
    }
    return best;
}

// Learns what was recorded, and which threads draw by themselves.
static void survey(FrameBuilder *frames)
{
    Timeline *timeline = frames->timeline;
    for (size_t i = 0; i < timeline->landmarks.count; i++) {
        Landmark at = TRACK_AT(&timeline->pages, &timeline->landmarks, Landmark, i);
        Thread *thread = timeline->threads.items[at.thread];
        Slice slice = thread_slice(timeline, thread, at.slice);
        int64_t token;
        LandmarkType type = android_landmark(timeline_text(timeline, slice.pattern), &token);
        frames->has_view |= type == LANDMARK_DO_FRAME;
        frames->has_gfx |= type == LANDMARK_DRAW_FRAME || type == LANDMARK_QUEUE_BUFFER;
        if (type == LANDMARK_DRAW_FRAME)
            surfaces_add_draw_frame(&frames->surfaces, thread);
        else if (type == LANDMARK_QUEUE_BUFFER && thread->process &&
                 slice.range.end != SLICE_OPEN && range_ns(slice.range) > 0)
            surfaces_add_queue(&frames->surfaces, thread, &slice);
    }
    for (size_t i = 0; i < frames->surfaces.of_threads.count; i++)
        open_surface_frame(frames, frames->surfaces.of_threads.items[i].thread, INT64_MIN);
    present_find_layers(&frames->layers, timeline);
}

FrameCounts frames_find(Timeline *timeline, FrameHandler handler, void *context)
{
    PageStore *pages = &timeline->pages;
    FrameBuilder frames = {.timeline = timeline,
                           .handler = handler,
                           .context = context,
                           .best_sign = SIGN_VIEW_DRAW,
                           .vsyncs = {pages, vsync_track(timeline, &(Track){0})}};
    frames.surfaces.timeline = timeline;
    survey(&frames);
    int64_t settle_ts = INT64_MIN;
    for (size_t row = 0, mark = 0;
         row < timeline->frames.count || mark < timeline->landmarks.count;) {
        int64_t row_ts = row < timeline->frames.count
                             ? TRACK_AT(pages, &timeline->frames, TimelineFrame, row).range.ts
                             : INT64_MAX;
        int64_t ts = mark < timeline->landmarks.count
                         ? TRACK_AT(pages, &timeline->landmarks, Landmark, mark).ts
                         : INT64_MAX;
        if (MIN(ts, row_ts) >= settle_ts) {
            settle(&frames, MIN(ts, row_ts));
            settle_ts = MIN(ts, row_ts) + SETTLE_INTERVAL;
        }
        if (ts < row_ts) {
            add_landmark(&frames, TRACK_AT(pages, &timeline->landmarks, Landmark, mark++));
        } else {
            TimelineFrame copy = TRACK_AT(pages, &timeline->frames, TimelineFrame, row++);
            add_row(&frames, &copy);
        }
    }
    settle(&frames, INT64_MAX);
    free_builder(&frames);
    return frames.counts;
}
