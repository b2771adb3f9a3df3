#include "jank/draft.h"

// A wait for the GPU that follows another this closely was queued behind it.
#define GPU_BACKLOG_GAP (JANK_MS / 5)

void jank_draft_add_row(JankDraft *draft, const JankTimelineRow *row)
{
    JankFrame *frame = &draft->frame;
    if (!row->is_actual) {
        if (!draft->has_expected || row->token == draft->tokens[1])
            draft->expected = row->range;
        draft->has_expected = true;
        return;
    }
    if (!draft->has_actual) {
        frame->range = row->range;
        frame->id = row->token;
    }
    frame->is_cut |= row->is_cut;
    unsigned types = jank_types_parse(row->type_names);
    if (frame->types == 0)
        frame->display_token = row->display_token;
    draft->has_actual = true;
    frame->range.end = MAX(frame->range.end, row->range.end);
    frame->types |= types;
    jank_types_merge(&frame->type_names, row->type_names);
}

void jank_draft_take_rows(JankDraft *draft, JankDraft *twin)
{
    const JankFrame *frame = &twin->frame;
    JankTimelineRow row = {.token = twin->tokens[0], .range = twin->expected};
    if (twin->has_expected)
        jank_draft_add_row(draft, &row);
    row.display_token = frame->display_token;
    row.range = frame->range;
    row.is_actual = true;
    row.is_cut = frame->is_cut;
    row.type_names = buffer_text(&frame->type_names);
    if (twin->has_actual)
        jank_draft_add_row(draft, &row);
    twin->has_expected = twin->has_actual = false;
}

void jank_draft_extend(JankDraft *draft, int64_t end)
{
    if (!draft->has_actual)
        draft->frame.range.end = MAX(draft->frame.range.end, end);
}

// The wait names no frame. It belongs to the latest one that was drawn far enough to have a
// fence or, when waits have queued up, to the oldest since the last that had one.
void jank_draft_give_gpu_wait(JankDraft *const *recent, size_t count, JankRange wait,
                              int64_t last_wait_end)
{
    bool was_queued = wait.ts - last_wait_end < GPU_BACKLOG_GAP;
    JankDraft *owner = NULL;
    for (size_t i = 0; i < count && (was_queued || !owner); i++) {
        if (!recent[i] || !recent[i]->frame.render_thread)
            continue;
        JankRange draw = recent[i]->frame.draw;
        bool is_long_done = wait.ts - draw.end > draw.end - recent[i]->frame.ui.ts;
        if (recent[i]->has_gpu_wait || (is_long_done && !was_queued))
            break;
        if (wait.ts >= draw.ts + (draw.end - draw.ts) / 2)
            owner = recent[i];
    }
    if (owner) {
        owner->has_gpu_wait = true;
        jank_draft_extend(owner, wait.end);
    }
}

static int64_t earliest_due(const JankDraft *draft)
{
    return draft->first_ts - draft->lookback_ns;
}

void jank_draft_time_by_timeline(JankDraft *draft)
{
    JankFrame *frame = &draft->frame;
    frame->is_late = frame->types != 0;
    frame->has_budget = draft->has_expected && !frame->is_cut;
    frame->budget_ns = draft->expected.end - draft->expected.ts;
    frame->overrun_ns = frame->range.end - draft->expected.end;
    int64_t due_ts = MIN(frame->range.ts, draft->has_expected ? draft->expected.ts : INT64_MAX);
    if (frame->ui_thread) {
        // A resynced frame has a new deadline, and a frame that came very late may have none.
        bool hides_delay = !draft->has_expected || frame->types & JANK_TYPE_RESYNCED;
        due_ts = MIN(due_ts, hides_delay ? draft->wanted_ts : frame->ui.ts);
    }
    frame->due_ts = MAX(due_ts, earliest_due(draft));
}

// The first tick at which the frame was wanted, or else the last one before it. 0 if none is near.
static int64_t due_by_ticks(const JankTicks *vsyncs, int64_t wanted_ts, int64_t start_ts,
                            int64_t period_ns)
{
    size_t before_wanted = JANK_COUNT_UNTIL(vsyncs, wanted_ts);
    size_t before_start = JANK_COUNT_UNTIL(vsyncs, start_ts);
    if (before_wanted < before_start)
        return vsyncs->items[before_wanted];
    int64_t last_ts = before_start ? vsyncs->items[before_start - 1] : 0;
    return start_ts - last_ts < period_ns ? last_ts : 0;
}

// Without ticks, only a thread that was busy shows a late start: the beat of the frame before
// goes on until this one was wanted.
static int64_t due_by_beat(const JankRhythm *rhythm, int64_t wanted_ts, int64_t start_ts)
{
    enum { MOST_BEATS = 4 };
    int64_t beats = (wanted_ts - rhythm->due_ts) / rhythm->period_ns + 1;
    if (wanted_ts < rhythm->due_ts || beats > MOST_BEATS)
        return MIN(start_ts, wanted_ts + rhythm->period_ns);
    return MIN(start_ts, rhythm->due_ts + beats * rhythm->period_ns);
}

void jank_draft_time_by_vsync(JankDraft *draft, const JankTicks *vsyncs, JankRhythm *rhythm)
{
    JankFrame *frame = &draft->frame;
    int64_t start_ts = frame->ui.ts;
    frame->is_estimate = true;
    frame->id = frame->due_ts = start_ts;
    int64_t period_ns = jank_ticks_period(vsyncs, start_ts);
    if (period_ns == 0)
        period_ns = jank_ticks_period(&rhythm->do_frames, start_ts);
    if (period_ns > 0)
        rhythm->period_ns = period_ns;
    if (rhythm->period_ns == 0)
        return;
    int64_t due_ts = due_by_ticks(vsyncs, draft->wanted_ts, start_ts, rhythm->period_ns);
    if (due_ts == 0)
        due_ts = due_by_beat(rhythm, draft->wanted_ts, start_ts);
    rhythm->due_ts = due_ts;
    frame->due_ts = MAX(due_ts, earliest_due(draft));
    frame->has_budget = true;
    frame->budget_ns = rhythm->period_ns;
    frame->overrun_ns = frame->range.end - due_ts - frame->budget_ns;
    frame->is_late = frame->overrun_ns > 0;
}
