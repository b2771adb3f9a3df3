#include "android/pending_frame.h"

// A wait for the GPU that follows another this closely was queued behind it.
#define GPU_BACKLOG_GAP (NS_PER_MS / 5)

void pending_frame_add_row(PendingFrame *pending, const TimelineFrame *row, Text type_names)
{
    Frame *frame = &pending->frame;
    if (!row->is_actual) {
        if (!pending->has_expected || row->token == pending->tokens[1])
            pending->expected = row->range;
        pending->has_expected = true;
        return;
    }
    if (!pending->has_actual) {
        frame->range = row->range;
        frame->id = row->token;
    }
    frame->is_cut |= row->is_open;
    unsigned types = jank_types_parse(type_names);
    if (frame->types == 0)
        frame->display_token = row->display_token;
    pending->has_actual = true;
    frame->range.end = MAX(frame->range.end, row->range.end);
    frame->types |= types;
    jank_types_merge(&frame->type_names, type_names);
}

void pending_frame_take_rows(PendingFrame *pending, PendingFrame *twin)
{
    const Frame *frame = &twin->frame;
    TimelineFrame row = {.token = twin->tokens[0], .range = twin->expected};
    if (twin->has_expected)
        pending_frame_add_row(pending, &row, buffer_text(&frame->type_names));
    row.display_token = frame->display_token;
    row.range = frame->range;
    row.is_actual = true;
    row.is_open = frame->is_cut;
    if (twin->has_actual)
        pending_frame_add_row(pending, &row, buffer_text(&frame->type_names));
    twin->has_expected = twin->has_actual = false;
}

void pending_frame_extend(PendingFrame *pending, int64_t end)
{
    if (!pending->has_actual)
        pending->frame.range.end = MAX(pending->frame.range.end, end);
}

// The wait names no frame. It belongs to the latest one that was drawn far enough to have a
// fence or, when waits have queued up, to the oldest since the last that had one.
void pending_frame_give_gpu_wait(PendingFrame *const *recent, size_t count, Range wait,
                                 int64_t last_wait_end)
{
    bool was_queued = wait.ts - last_wait_end < GPU_BACKLOG_GAP;
    PendingFrame *owner = NULL;
    for (size_t i = 0; i < count && (was_queued || !owner); i++) {
        if (!recent[i] || !recent[i]->frame.render_thread)
            continue;
        Range draw = recent[i]->frame.draw;
        bool is_long_done = wait.ts - draw.end > draw.end - recent[i]->frame.ui.ts;
        if (recent[i]->has_gpu_wait || (is_long_done && !was_queued))
            break;
        if (wait.ts >= draw.ts + (draw.end - draw.ts) / 2)
            owner = recent[i];
    }
    if (owner) {
        owner->has_gpu_wait = true;
        pending_frame_extend(owner, wait.end);
    }
}

static int64_t earliest_due(const PendingFrame *pending)
{
    return pending->first_ts - pending->lookback_ns;
}

void pending_frame_time_by_timeline(PendingFrame *pending)
{
    Frame *frame = &pending->frame;
    frame->is_late = frame->types != 0;
    frame->has_budget = pending->has_expected && !frame->is_cut;
    frame->budget_ns = pending->expected.end - pending->expected.ts;
    frame->overrun_ns = frame->range.end - pending->expected.end;
    int64_t due_ts = MIN(frame->range.ts, pending->has_expected ? pending->expected.ts : INT64_MAX);
    if (frame->ui_thread) {
        // A resynced frame has a new deadline, and a frame that came very late may have none.
        bool hides_delay = !pending->has_expected || frame->types & JANK_TYPE_RESYNCED;
        due_ts = MIN(due_ts, hides_delay ? pending->wanted_ts : frame->ui.ts);
    }
    if (pending->tokens[1] != NO_TOKEN && pending->has_expected)
        frame->resync_ns = MAX(pending->expected.ts - pending->wanted_ts - frame->period_ns, 0);
    frame->due_ts = MAX(due_ts, earliest_due(pending));
}

// The first tick at which the frame was wanted, or else the last one before it. 0 if none is near.
static int64_t due_by_ticks(Ticks vsyncs, int64_t wanted_ts, int64_t start_ts, int64_t period_ns)
{
    size_t before_wanted = vsync_count_until(vsyncs, wanted_ts);
    size_t before_start = vsync_count_until(vsyncs, start_ts);
    if (before_wanted < before_start)
        return vsync_tick_ts(vsyncs, before_wanted);
    int64_t last_ts = before_start ? vsync_tick_ts(vsyncs, before_start - 1) : 0;
    return start_ts - last_ts < period_ns ? last_ts : 0;
}

// Without ticks, only a thread that was busy shows a late start: the rhythm of the frame before
// goes on until this one was wanted.
static int64_t due_by_period(const FrameRhythm *rhythm, int64_t wanted_ts, int64_t start_ts)
{
    enum { MOST_PERIODS = 4 };
    int64_t periods = (wanted_ts - rhythm->due_ts) / rhythm->period_ns + 1;
    if (wanted_ts < rhythm->due_ts || periods > MOST_PERIODS)
        return MIN(start_ts, wanted_ts + rhythm->period_ns);
    return MIN(start_ts, rhythm->due_ts + periods * rhythm->period_ns);
}

void pending_frame_time_by_vsync(PendingFrame *pending, Ticks vsyncs, FrameRhythm *rhythm)
{
    Frame *frame = &pending->frame;
    int64_t start_ts = frame->ui.ts;
    frame->is_estimate = true;
    frame->id = frame->due_ts = start_ts;
    int64_t period_ns = vsync_period_ns(vsyncs, start_ts);
    if (period_ns == 0)
        period_ns = vsync_usual_gap_ns((Ticks){rhythm->pages, &rhythm->do_frames}, start_ts);
    if (period_ns > 0)
        rhythm->period_ns = period_ns;
    if (rhythm->period_ns == 0)
        return;
    int64_t due_ts = due_by_ticks(vsyncs, pending->wanted_ts, start_ts, rhythm->period_ns);
    if (due_ts == 0)
        due_ts = due_by_period(rhythm, pending->wanted_ts, start_ts);
    rhythm->due_ts = due_ts;
    frame->due_ts = MAX(due_ts, earliest_due(pending));
    frame->has_budget = true;
    frame->budget_ns = frame->period_ns = rhythm->period_ns;
    frame->overrun_ns = frame->range.end - due_ts - frame->budget_ns;
    frame->is_late = frame->overrun_ns > 0;
}
