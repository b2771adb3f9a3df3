#include "android/present.h"

#include "android/names.h"

// Since Android 12 a buffer reaches SurfaceFlinger in a transaction, some time after queueBuffer.
#define QUEUE_DELAY (1 * NS_PER_MS)
#define TRANSACTION_DELAY (5 * NS_PER_MS)

// How many of a layer's buffers are traced to their process, and how many slices back.
enum { SAMPLED_BUFFERS = 32, SLICES_SEARCHED = 64 };

// A frame is due at a refresh that comes at most this part of a period before its deadline.
enum { DEADLINE_SLACK_PART = 10 };

// A layer that showed nothing new for longer than this was at rest.
enum { PAUSE_PERIODS = 4 };

static Point point_at(Timeline *timeline, const Track *queue, size_t position)
{
    return TRACK_AT(&timeline->pages, queue, Point, position);
}

static double step_at(Timeline *timeline, const Track *queue, size_t position)
{
    double before = position ? point_at(timeline, queue, position - 1).value : 0;
    return point_at(timeline, queue, position).value - before;
}

static Process *queuer_at(Timeline *timeline, int64_t ts, int64_t delay_ns)
{
    size_t end = TRACK_COUNT_UNTIL(&timeline->pages, &timeline->landmarks, Landmark, ts);
    for (size_t i = end; i-- > end - MIN(end, SLICES_SEARCHED);) {
        Landmark at = TRACK_AT(&timeline->pages, &timeline->landmarks, Landmark, i);
        Thread *thread = timeline->threads.items[at.thread];
        Slice slice = thread_slice(timeline, thread, at.slice);
        int64_t token;
        if (slice.range.end >= ts - delay_ns && thread->process &&
            !android_is_compositor(thread->process) &&
            android_landmark(timeline_text(timeline, slice.pattern), &token) ==
                LANDMARK_QUEUE_BUFFER)
            return thread->process;
    }
    return NULL;
}

// The process that was in queueBuffer at most rises of the counter, or else the one that it names.
static Process *owner_of(Timeline *timeline, Text name, const Layer *layer)
{
    Process *queuers[SAMPLED_BUFFERS];
    size_t count = 0;
    for (size_t i = 0; i < layer->queue->count && count < SAMPLED_BUFFERS; i++)
        if (step_at(timeline, layer->queue, i) > 0)
            queuers[count++] =
                queuer_at(timeline, point_at(timeline, layer->queue, i).ts, layer->delay_ns);
    for (size_t i = 0; i < count; i++) {
        size_t votes = 0;
        for (size_t j = 0; j < count; j++)
            votes += queuers[j] == queuers[i];
        if (queuers[i] && 4 * votes > 3 * count)
            return queuers[i];
    }
    for (size_t i = 0; i < timeline->processes.count; i++)
        if (name.size > 0 && text_equal(timeline->processes.items[i]->name, name))
            return timeline->processes.items[i];
    return NULL;
}

void present_find_layers(Displays *displays, Timeline *timeline)
{
    for (size_t i = 0; i < timeline->counters.count; i++) {
        Counter *counter = &timeline->counters.items[i];
        Text name = timeline_text(timeline, counter->series.name);
        if (!android_is_layer_counter(name))
            continue;
        Layer layer = {&counter->points, 0,
                       text_skip(&name, "BufferTX - ") ? TRANSACTION_DELAY : QUEUE_DELAY};
        const Process *owner = owner_of(timeline, android_layer_owner(name), &layer);
        if (!owner || owner->pid == counter->series.pid)
            continue;
        ProcessDisplay *display = ARRAY_AT(displays, owner->number);
        ARRAY_PUSH(&display->layers, layer);
    }
}

// When the buffer that was queued in that range was latched: 0 if there is none, and INT64_MAX if
// the trace ends first.
static int64_t latch_ts(Timeline *timeline, Layer *layer, Range queued)
{
    Track *queue = layer->queue;
    size_t at = MAX(layer->next, TRACK_COUNT_UNTIL(&timeline->pages, queue, Point, queued.ts - 1));
    for (; at < queue->count && point_at(timeline, queue, at).ts <= queued.end + layer->delay_ns;
         at++) {
        if (step_at(timeline, queue, at) <= 0)
            continue;
        layer->next = at + 1;
        enum { DEEPEST_QUEUE = 64 };
        double ahead = MIN(point_at(timeline, queue, at).value, DEEPEST_QUEUE);
        for (size_t end = at + 4 * DEEPEST_QUEUE; ++at < MIN(queue->count, end);)
            if ((ahead += MIN(step_at(timeline, queue, at), 0)) <= 0)
                return point_at(timeline, queue, at).ts;
        return INT64_MAX;
    }
    return 0;
}

// The refreshes before `present_ts` from `due_ts` on, after the frame before has had its time.
static void count_skipped(Frame *frame, int64_t *latest_ts, int64_t present_ts, int64_t due_ts)
{
    int64_t period_ns = frame->period_ns;
    int64_t free_ts =
        *latest_ts + (frame->is_surface ? frame->budget_ns : period_ns) - period_ns / 2;
    frame->skipped = MAX(present_ts - MAX(due_ts, free_ts), 0) / period_ns;
    frame->is_seen = true;
    *latest_ts = MAX(*latest_ts, present_ts);
}

static void count_by_counters(ProcessDisplay *display, Timeline *timeline, Frame *frame)
{
    bool has_queued = frame->queued.end > 0;
    int64_t first_ts = INT64_MAX;
    int64_t last_ts = 0;
    bool has_buffer = false;
    for (size_t i = 0; i < display->layers.count; i++) {
        int64_t ts =
            latch_ts(timeline, &display->layers.items[i], has_queued ? frame->queued : frame->draw);
        has_buffer |= ts > 0;
        first_ts = ts > 0 ? MIN(first_ts, ts) : first_ts;
        last_ts = ts < INT64_MAX ? MAX(last_ts, ts) : last_ts;
    }
    // A frame that queued nothing had nothing new to show.
    frame->is_seen =
        display->layers.count > 0 && !has_buffer && !has_queued && frame->render_thread;
    bool follows_pause =
        frame->due_ts - display->present_ts[1] > PAUSE_PERIODS * frame->period_ns &&
        !frame->is_surface;
    if (first_ts < INT64_MAX && frame->has_budget)
        count_skipped(frame, &display->present_ts[1], first_ts,
                      frame->range.end - frame->overrun_ns -
                          frame->period_ns / DEADLINE_SLACK_PART);
    // Where nothing was moving, one refresh more of delay interrupts nothing.
    frame->skipped -= follows_pause && frame->skipped == 1;
    display->present_ts[1] = MAX(display->present_ts[1], last_ts);
}

// An app's deadline is when SurfaceFlinger should start on the frame that shows it.
static void count_by_timeline(ProcessDisplay *display, Frame *frame)
{
    DisplayFrame shown = frame->display;
    if (range_ns(shown.actual) == 0 || frame->is_cut)
        return;
    int64_t due_ts =
        frame->range.end - frame->overrun_ns - frame->resync_ns + range_ns(shown.expected);
    if (!frame->has_budget)
        due_ts = frame->due_ts + 2 * frame->period_ns;
    if (!frame->is_late && frame->resync_ns == 0)
        due_ts = shown.actual.end;
    count_skipped(frame, &display->present_ts[0], shown.actual.end, due_ts - frame->period_ns / 2);
}

void present_count_skipped(Displays *displays, Timeline *timeline, Frame *frame)
{
    ProcessDisplay *display = ARRAY_AT(displays, frame->process->number);
    if (frame->period_ns > 0 && frame->is_estimate)
        count_by_counters(display, timeline, frame);
    else if (frame->period_ns > 0)
        count_by_timeline(display, frame);
}

void present_free(Displays *displays)
{
    for (size_t i = 0; i < displays->count; i++)
        free(displays->items[i].layers.items);
    free(displays->items);
}
