#include "android/jank_verdict.h"

// Without App Deadline Missed, the first of these that the frame has decides.
static const struct {
    unsigned type;
    FrameSide side;
    Cause cause;
} by_type[] = {
    {JANK_TYPE_COMPOSITOR, SIDE_OF_COMPOSITOR, CAUSE_COMPOSITOR},
    {JANK_TYPE_DISPLAY, SIDE_OF_COMPOSITOR, CAUSE_DISPLAY},
    {JANK_TYPE_BUFFER_STUFFING, SIDE_OF_APP, CAUSE_STUFFING},
    {JANK_TYPE_COMPOSITOR_STUFFING, SIDE_OF_COMPOSITOR, CAUSE_STUFFING},
    {JANK_TYPE_PREDICTION, SIDE_OF_COMPOSITOR, CAUSE_PREDICTION},
};

static size_t deciding_type(const Frame *frame)
{
    size_t at = 0;
    while (at < COUNT_OF(by_type) && !(frame->types & by_type[at].type))
        at++;
    return at;
}

// A dropped frame's row lasts until it is dropped, so its slices tell better when it was done.
static bool own_work_overran(const Frame *frame)
{
    int64_t done_ts = frame->render_thread ? frame->draw.end : frame->range.end;
    return frame->has_budget && done_ts > frame->range.end - frame->overrun_ns;
}

static bool is_own_fault(const Frame *frame)
{
    if (frame->is_cut || (frame->is_surface && frame->overrun_ns <= 0))
        return false;
    if (frame->is_estimate || frame->types & (JANK_TYPE_APP | JANK_TYPE_RESYNCED))
        return true;
    return deciding_type(frame) == COUNT_OF(by_type) && frame->types & JANK_TYPE_DROPPED &&
           own_work_overran(frame);
}

// A stuffed frame that is this part of its budget late in starting may have been held up by work.
enum { LATE_START_PART = 4 };

static bool is_stuffed_and_started_late(const Frame *frame)
{
    size_t at = deciding_type(frame);
    return at < COUNT_OF(by_type) && by_type[at].type == JANK_TYPE_BUFFER_STUFFING &&
           frame->has_budget && frame->overrun_ns > 0 &&
           (frame_start_ts(frame) - frame->due_ts) * LATE_START_PART > frame->budget_ns;
}

bool jank_is_examined(const Frame *frame)
{
    return is_own_fault(frame) || is_stuffed_and_started_late(frame);
}

// Whether its thread was busy with other work for at least half of the overrun.
static bool was_held_up(const JudgedFrame *late)
{
    const Verdict *verdict = &late->verdict;
    const CauseTimes *before = &late->breakdown.phases[FRAME_BEFORE];
    int64_t busy_ns =
        breakdown_total_ns(before) - before->ns[CAUSE_KNOCK_ON] - before->ns[CAUSE_STUFFING];
    return verdict->phase == FRAME_BEFORE && verdict->cause != CAUSE_KNOCK_ON &&
           verdict->cause != CAUSE_STUFFING &&
           (verdict_slice(verdict) || verdict->cause == CAUSE_COMPUTE) &&
           2 * busy_ns >= late->frame.overrun_ns;
}

// The first frame after the one that began a backlog starts late because that one holds the thread.
static bool waited_for_origin(const JudgedFrame *late)
{
    return late->verdict.cause == CAUSE_KNOCK_ON && late->verdict.phase == FRAME_BEFORE &&
           late->follows_late && late->origin.id == late->late_id;
}

static void judge_by_type(JudgedFrame *late)
{
    size_t at = deciding_type(&late->frame);
    if (late->frame.types & (JANK_TYPE_APP | JANK_TYPE_RESYNCED)) {
        late->side = SIDE_OF_APP;
    } else if (at < COUNT_OF(by_type)) {
        late->side = by_type[at].side;
        late->verdict.cause = by_type[at].cause;
    } else if (late->frame.types & JANK_TYPE_DROPPED) {
        late->side = SIDE_OF_APP;
        late->verdict.cause = late->follows_late ? CAUSE_KNOCK_ON : CAUSE_UNKNOWN;
    } else if (late->frame.has_budget && !late->frame.is_surface) {
        late->side = late->frame.overrun_ns > 0 ? SIDE_OF_APP : SIDE_OF_COMPOSITOR;
    }
}

static Deadline deadline_of(const JudgedFrame *late)
{
    const Frame *frame = &late->frame;
    // With no room in the queue, a late frame holds up the next one through its buffer. Where the
    // timeline calls that stuffing, or could not say, it stays so.
    return (Deadline){frame->has_budget, frame->overrun_ns,
                      frame->has_budget ? range_ns(frame_window(frame)) - frame->budget_ns : 0,
                      late->follows_late && !frame->is_estimate &&
                          !(frame->types & JANK_TYPE_BUFFER_STUFFING),
                      false};
}

void jank_judge(JudgedFrame *late)
{
    if (jank_is_examined(&late->frame)) {
        late->verdict = verdict_reach(&late->breakdown, &late->baseline, deadline_of(late));
        late->is_examined =
            is_own_fault(&late->frame) || was_held_up(late) || waited_for_origin(late);
    }
    if (late->is_examined) {
        late->side = SIDE_OF_APP;
    } else {
        late->verdict = VERDICT_UNKNOWN;
        judge_by_type(late);
    }
    const Verdict *verdict = &late->verdict;
    const Slice *slice = verdict_slice(verdict);
    if (verdict->cause != CAUSE_KNOCK_ON &&
        !(verdict->cause == CAUSE_STUFFING && late->follows_late))
        late->origin = (JankOrigin){late->frame.id, slice ? verdict->thread : NULL,
                                    slice ? *slice : (Slice){.parent = 0}};
}
