#include "android/jank.h"

#include "android/frames.h"
#include "android/names.h"
#include "timeline/choice.h"

// How long a late frame waits for healthy ones to follow it, which are its neighbours too.
#define LONGEST_WAIT (3000 * NS_PER_MS)

typedef struct {
    Frame frame;
    FrameContext context;
    Breakdown *breakdown; // NULL until a late frame needs it
} HealthyFrame;

typedef struct {
    ARRAY(HealthyFrame) healthy; // the latest, oldest first
    FrameHistory history;
    int64_t late_id;   // of the late frame that ended last
    JankOrigin origin; // of the late frame that was judged last
    bool is_behind;    // no healthy frame has come since
    bool has_do_frames;
} ProcessJank;

typedef struct {
    JankOptions options;
    Engine engine;
    Window window;
    Selector processes;
    ARRAY(ProcessJank) apps;
    ARRAY(JudgedFrame *) waiting;
    size_t first_waiting;
} JankJudge;

static ProcessJank *app_of(JankJudge *judge, const Frame *frame)
{
    return ARRAY_AT(&judge->apps, frame_stream(frame));
}

static void drop_healthy(ProcessJank *app, size_t first, size_t end)
{
    if (first >= end)
        return;
    HealthyFrame *frames = app->healthy.items;
    for (size_t i = first; i < end; i++) {
        if (frames[i].breakdown)
            breakdown_free(frames[i].breakdown);
        free(frames[i].breakdown);
    }
    memmove(frames + first, frames + end, (app->healthy.count - end) * sizeof *frames);
    app->healthy.count -= end - first;
}

static size_t count_healthy_before(const ProcessJank *app, int64_t ts)
{
    size_t count = 0;
    while (count < app->healthy.count && app->healthy.items[count].frame.due_ts < ts)
        count++;
    return count;
}

static void break_down(JankJudge *judge, Breakdown *breakdown, const Frame *frame,
                       FrameContext context)
{
    frame_path_find(&judge->window, judge->engine.timeline, frame, context);
    breakdown_add(breakdown, &judge->engine, &judge->window);
}

static void find_baseline(JankJudge *judge, JudgedFrame *late)
{
    ProcessJank *app = app_of(judge, &late->frame);
    size_t count = MIN(app->healthy.count, BASELINE_MAX_PEERS);
    size_t end = MAX(count_healthy_before(app, late->frame.due_ts) + BASELINE_MAX_PEERS / 2, count);
    for (size_t i = MIN(end, app->healthy.count) - count; late->baseline.count < count; i++) {
        HealthyFrame *peer = &app->healthy.items[i];
        if (!peer->breakdown)
            break_down(judge, peer->breakdown = NEW(Breakdown), &peer->frame, peer->context);
        late->baseline.peers[late->baseline.count++] = peer->breakdown;
    }
}

static void judge_frame(JankJudge *judge, JudgedFrame *late)
{
    ProcessJank *app = app_of(judge, &late->frame);
    late->breakdown =
        (Breakdown){.keeps_shares = true, .keeps_calls = judge->options.only_frame != NO_TOKEN};
    if (late->breakdown.keeps_calls || jank_is_examined(&late->frame)) {
        break_down(judge, &late->breakdown, &late->frame, late->context);
        find_baseline(judge, late);
    }
    if (late->frame.is_late) {
        late->origin = app->origin;
        jank_judge(late);
        app->origin = late->origin;
    }
    judge->options.handler(judge->options.context, &judge->engine, late);
    breakdown_free(&late->breakdown);
    buffer_free(&late->frame.type_names);
    free(late);
}

// Returns when the first frame that still waits was due, or else INT64_MAX.
static int64_t judge_ready(JankJudge *judge, int64_t now_ts)
{
    while (judge->first_waiting < judge->waiting.count &&
           now_ts - judge->waiting.items[judge->first_waiting]->frame.range.ts >= LONGEST_WAIT)
        judge_frame(judge, judge->waiting.items[judge->first_waiting++]);
    size_t left = judge->waiting.count - judge->first_waiting;
    if (judge->first_waiting > left) {
        memmove(judge->waiting.items, judge->waiting.items + judge->first_waiting,
                left * sizeof(JudgedFrame *));
        judge->waiting.count = left;
        judge->first_waiting = 0;
    }
    return left ? judge->waiting.items[judge->first_waiting]->frame.due_ts : INT64_MAX;
}

static void add_waiting(JankJudge *judge, const Frame *frame, FrameContext context)
{
    const ProcessJank *app = app_of(judge, frame);
    JudgedFrame *late = NEW(JudgedFrame);
    *late =
        (JudgedFrame){.frame = *frame, context, app->is_behind && context.is_steady, app->late_id};
    late->frame.type_names = (Buffer){0};
    buffer_append(&late->frame.type_names, buffer_text(&frame->type_names));
    ARRAY_PUSH(&judge->waiting, late);
}

static void note_late(ProcessJank *app, const Frame *frame, FrameContext context)
{
    size_t apart = app->healthy.count;
    while (apart > 0 && frame_window(&app->healthy.items[apart - 1].frame).end > frame->due_ts)
        apart--;
    drop_healthy(app, apart, app->healthy.count);
    app->is_behind = true;
    if (frame->range.end > context.late.end)
        app->late_id = frame->id;
}

// Where other frames have a doFrame, one without it was drawn by RenderThread alone, or its slices
// were lost. Neither shows what is usual.
static void note_healthy(ProcessJank *app, const Frame *frame, FrameContext context)
{
    app->is_behind = false;
    if (frame->ui_thread && !app->has_do_frames)
        drop_healthy(app, 0, app->healthy.count);
    app->has_do_frames |= frame->ui_thread != NULL;
    if (!app->has_do_frames || frame->ui_thread)
        ARRAY_PUSH(&app->healthy, (HealthyFrame){*frame, context, NULL});
}

static void take_frame(void *context, const Frame *frame)
{
    JankJudge *judge = context;
    if (!frame->is_counted || !choice_has_process(&judge->processes, frame->process))
        return;
    int64_t first_due_ts = MIN(judge_ready(judge, frame->range.ts), frame->due_ts);
    ProcessJank *app = app_of(judge, frame);
    size_t before = count_healthy_before(app, first_due_ts);
    drop_healthy(app, 0, before - MIN(before, BASELINE_MAX_PEERS));
    FrameContext earlier = frame_path_add_history(&app->history, frame);
    int64_t only_frame = judge->options.only_frame;
    if (only_frame == NO_TOKEN ? frame->is_late : frame->id == only_frame)
        add_waiting(judge, frame, earlier);
    if (frame->is_late)
        note_late(app, frame, earlier);
    else if (frame->due_ts >= earlier.late.end && !frame->is_cut)
        note_healthy(app, frame, earlier);
}

void jank_warn_unseen(size_t count)
{
    if (count > 0)
        warning("the trace does not say whether %zu late frames were seen, so --visible leaves "
                "them out; record the frame timeline, or the atrace category gfx",
                count);
}

void jank_judge_frames(Timeline *timeline, JankOptions options)
{
    JankJudge judge = {.options = options,
                       .engine = android_engine(timeline),
                       .processes =
                           choice_of_processes(timeline, "process with frames", options.process)};
    frames_require_some(timeline, frames_find(timeline, take_frame, &judge));
    if (!source_has(timeline->source, COLUMN_STATE))
        warning("the table has no thread states, so most causes are unknown; run pftrace2tsv "
                "without -k and -c");
    selector_require_match(&judge.processes);
    judge_ready(&judge, INT64_MAX);
    for (ProcessJank *app = judge.apps.items; app < ARRAY_END(&judge.apps); app++) {
        drop_healthy(app, 0, app->healthy.count);
        free(app->healthy.items);
    }
    free(judge.apps.items);
    free(judge.waiting.items);
    free(judge.window.path.items);
    engine_free(&judge.engine);
    selector_free(&judge.processes);
}
