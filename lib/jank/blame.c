#include "jank/blame.h"

#include "tsv/selector.h"

// How long a late frame waits for healthy ones to follow it.
#define LONGEST_WAIT (3000 * JANK_MS)

// After this long without a frame, a process's buffer queue has drained.
#define PAUSE (100 * JANK_MS)

typedef struct {
    JankHealthy healthy;
    JankRange late;    // as in JankProfileOptions
    int64_t last_end;  // of any frame, or 0
    int64_t late_id;   // of the late frame that ended last
    int64_t origin_id; // of the late frame that was judged last
    bool is_behind;    // no healthy frame has come since
    bool has_do_frames;
} App;

typedef struct {
    JankBlameOptions options;
    JankTrace trace;
    Selector processes;
    JankProfiler profiler;
    ARRAY(App) apps;
    ARRAY(JankCase *) waiting;
    size_t first_waiting;
} Blame;

static App *app_of(Blame *blame, const JankFrame *frame)
{
    return ARRAY_AT(&blame->apps, frame->process->number);
}

static void judge(Blame *blame, JankCase *late)
{
    const JankFrame *frame = &late->frame;
    App *app = app_of(blame, frame);
    JankBaseline baseline = jank_baseline_near(&app->healthy, frame->due_ts);
    JankVerdict verdict;
    if (frame->is_late) {
        late->origin_id = app->origin_id;
        verdict = jank_verdict_reach(late, baseline, &blame->trace.history.names);
        app->origin_id = verdict.origin_id;
    }
    blame->options.handler(blame->options.context, late, frame->is_late ? &verdict : NULL,
                           baseline);
    jank_profile_free(&late->profile);
    buffer_free(&late->frame.type_names);
    free(late);
}

// Returns when the first frame that still waits was due, or else INT64_MAX.
static int64_t judge_ready(Blame *blame, int64_t now_ts)
{
    int64_t due_ts = INT64_MAX;
    for (; blame->first_waiting < blame->waiting.count; blame->first_waiting++) {
        JankCase *late = blame->waiting.items[blame->first_waiting];
        if (now_ts - late->frame.range.ts < LONGEST_WAIT) {
            due_ts = late->frame.due_ts;
            break;
        }
        judge(blame, late);
    }
    size_t left = blame->waiting.count - blame->first_waiting;
    if (blame->first_waiting > left) {
        memmove(blame->waiting.items, blame->waiting.items + blame->first_waiting,
                left * sizeof(JankCase *));
        blame->waiting.count = left;
        blame->first_waiting = 0;
    }
    return due_ts;
}

static void open_case(Blame *blame, const JankFrame *frame, JankProfileOptions options)
{
    const App *app = app_of(blame, frame);
    JankCase *late = NEW(JankCase);
    late->frame = *frame;
    late->frame.type_names = (Buffer){0};
    buffer_append(&late->frame.type_names, buffer_text(&frame->type_names));
    late->process = frame->process->name;
    late->display = jank_displays_find(&blame->trace.displays, frame->display_token);
    late->follows_late = app->is_behind && options.is_steady;
    late->late_id = app->late_id;
    late->has_slices = blame->trace.has_slices;
    late->has_states = blame->trace.has_states;
    late->trace_start_ts = blame->trace.start_ts;
    options.wants_shares = true;
    options.wants_calls = blame->options.only_frame != JANK_NO_TOKEN;
    if (options.wants_calls || jank_verdict_needs_profile(frame))
        jank_profile_make(&late->profile, &blame->profiler, &blame->trace.history, frame, options);
    ARRAY_PUSH(&blame->waiting, late);
}

static void note_late(App *app, const JankFrame *frame)
{
    jank_healthy_drop_after(&app->healthy, frame->due_ts);
    app->is_behind = true;
    app->late.ts = MAX(app->late.ts, MAX(jank_frame_start_ts(frame), frame->draw.ts));
    if (frame->range.end > app->late.end) {
        app->late.end = frame->range.end;
        app->late_id = frame->id;
    }
}

// Where other frames have a doFrame, one without it was drawn by RenderThread alone, or its slices
// were lost. Neither shows what is usual.
static void note_healthy(Blame *blame, const JankFrame *frame, JankProfileOptions options)
{
    App *app = app_of(blame, frame);
    app->is_behind = false;
    if (frame->ui_thread && !app->has_do_frames)
        jank_healthy_drop_after(&app->healthy, INT64_MIN);
    app->has_do_frames |= frame->ui_thread != NULL;
    if (app->has_do_frames && !frame->ui_thread)
        return;
    JankProfile *profile = NEW(JankProfile);
    jank_profile_make(profile, &blame->profiler, &blame->trace.history, frame, options);
    jank_healthy_add(&app->healthy, profile);
}

static void take_frame(void *context, const JankFrame *frame)
{
    Blame *blame = context;
    if (!selector_matches(&blame->processes, frame->process->name, frame->process->pid))
        return;
    int64_t first_waiting_ts = judge_ready(blame, frame->range.ts);
    App *app = app_of(blame, frame);
    jank_healthy_trim(&app->healthy, MIN(first_waiting_ts, frame->due_ts));
    JankProfileOptions options = {
        .late = app->late,
        .is_steady = app->last_end > 0 && frame->due_ts - app->last_end < PAUSE,
    };
    int64_t only_frame = blame->options.only_frame;
    if (only_frame == JANK_NO_TOKEN ? frame->is_late : frame->id == only_frame)
        open_case(blame, frame, options);
    if (frame->is_late)
        note_late(app, frame);
    else if (frame->due_ts >= app->late.end && !frame->is_cut)
        note_healthy(blame, frame, options);
    app->last_end = MAX(app->last_end, frame->range.end);
}

void jank_blame_frames(Words files, JankBlameOptions options)
{
    Blame blame = {
        .options = options,
        .trace = {.handler = take_frame, .context = &blame, .keeps_history = true},
        .processes = selector_make("process with frames", options.process),
    };
    jank_trace_read(&blame.trace, files);
    selector_require_match(&blame.processes);
    judge_ready(&blame, INT64_MAX);
    for (size_t i = 0; i < blame.apps.count; i++)
        jank_healthy_free(&blame.apps.items[i].healthy);
    free(blame.apps.items);
    free(blame.waiting.items);
    jank_profiler_free(&blame.profiler);
    selector_free(&blame.processes);
    jank_trace_free(&blame.trace);
}
