#include "jank/frames.h"

#include "jank/draft.h"

enum { RECENT_FRAMES = 8 };

// How far a frame's rows may lie outside it. With no timeline it takes more of the trace to find
// when the frame was due, and the vsync period.
#define TIMELINE_MARGIN (200 * JANK_MS)
#define ESTIMATE_MARGIN (1000 * JANK_MS)

// What shows that a frame was drawn. Frames count only by the best sign that the trace has.
typedef enum { SIGN_NONE, SIGN_VIEW_DRAW, SIGN_DRAW_FRAME, SIGN_TIMELINE } Sign;

typedef struct {
    Map slot_of_token;
    JankDraft *recent[RECENT_FRAMES]; // those with a doFrame, newest first; NULL once settled
    JankRhythm rhythm;
    int64_t gpu_end;
} App;

struct JankFrames {
    JankFrameHandler handler;
    void *context;
    ARRAY(App) apps;
    ARRAY(JankDraft *) slots, open;
    ARRAY(uint32_t) free_slots;
    JankTicks vsyncs;
    Sign best_sign;
    size_t handed_over, unjudged;
};

JankFrames *jank_frames_new(JankFrameHandler handler, void *context)
{
    JankFrames *frames = NEW(JankFrames);
    frames->handler = handler;
    frames->context = context;
    frames->best_sign = SIGN_VIEW_DRAW;
    return frames;
}

static int64_t margin_of(const JankFrames *frames)
{
    return frames->best_sign == SIGN_TIMELINE ? TIMELINE_MARGIN : ESTIMATE_MARGIN;
}

static App *app_of(JankFrames *frames, const JankProcess *process)
{
    return ARRAY_AT(&frames->apps, process->number);
}

static JankDraft *find_draft(JankFrames *frames, const JankProcess *process, int64_t token)
{
    uint32_t slot = map_get(&app_of(frames, process)->slot_of_token, (uint64_t)token);
    return slot == MAP_ABSENT ? NULL : frames->slots.items[slot];
}

static JankDraft *open_draft(JankFrames *frames, JankProcess *process, int64_t token, int64_t ts)
{
    JankDraft *draft = find_draft(frames, process, token);
    if (draft)
        return draft;
    if (frames->free_slots.count == 0) {
        ARRAY_PUSH(&frames->free_slots, (uint32_t)frames->slots.count);
        ARRAY_PUSH(&frames->slots, NEW(JankDraft));
    }
    uint32_t slot = frames->free_slots.items[--frames->free_slots.count];
    draft = frames->slots.items[slot];
    *draft = (JankDraft){
        .frame = {.process = process, .id = token, .range = {ts, ts}, .next_ts = INT64_MAX},
        .slot = slot,
        .first_ts = ts,
        .tokens = {token, JANK_NO_TOKEN},
        .lookback_ns = margin_of(frames),
    };
    if (token != JANK_NO_TOKEN)
        map_put(&app_of(frames, process)->slot_of_token, (uint64_t)token, slot);
    ARRAY_PUSH(&frames->open, draft);
    return draft;
}

static void close_draft(JankFrames *frames, JankDraft *draft)
{
    App *app = app_of(frames, draft->frame.process);
    for (size_t i = 0; i < COUNT_OF(draft->tokens); i++)
        if (find_draft(frames, draft->frame.process, draft->tokens[i]) == draft)
            map_remove(&app->slot_of_token, (uint64_t)draft->tokens[i]);
    for (size_t i = 0; i < RECENT_FRAMES; i++)
        if (app->recent[i] == draft)
            app->recent[i] = NULL;
    buffer_free(&draft->frame.type_names);
    ARRAY_PUSH(&frames->free_slots, draft->slot);
}

void jank_frames_add_row(JankFrames *frames, const JankTimelineRow *row)
{
    frames->best_sign = SIGN_TIMELINE;
    if (row->process && row->token != JANK_NO_TOKEN)
        jank_draft_add_row(open_draft(frames, row->process, row->token, row->range.ts), row);
}

void jank_frames_add_tick(JankFrames *frames, int64_t ts)
{
    jank_ticks_add(&frames->vsyncs, ts);
}

// The doFrame that is under way at `ts`: on that thread, or on any if it is NULL.
static JankDraft *enclosing_draft(const App *app, const JankThread *thread, int64_t ts)
{
    for (size_t i = 0; i < RECENT_FRAMES; i++) {
        JankDraft *draft = app->recent[i];
        if (draft && ts < draft->frame.ui.end && (!thread || draft->frame.ui_thread == thread))
            return draft;
    }
    return NULL;
}

static void add_do_frame(JankFrames *frames, JankThread *thread, JankRange range, int64_t token)
{
    App *app = app_of(frames, thread->process);
    JankDraft *draft = open_draft(frames, thread->process, token, range.ts);
    // Two UI threads of a process can share a vsync. The one that takes longer holds the frame up.
    if (draft->frame.ui_thread && draft->frame.ui.end >= range.end)
        return;
    bool was_busy = jank_thread_is_busy(thread, range.ts) && thread->busy.end < range.end;
    draft->wanted_ts = MAX(was_busy ? thread->busy.ts : range.ts, thread->frame_ts);
    draft->wanted_ts = MAX(draft->wanted_ts, thread->request_ts);
    thread->frame_ts = range.ts;
    draft->frame.ui_thread = thread;
    draft->frame.ui = range;
    jank_draft_extend(draft, range.end);
    for (size_t i = RECENT_FRAMES - 1; i > 0; i--)
        app->recent[i] = app->recent[i - 1];
    app->recent[0] = draft;
    if (frames->best_sign != SIGN_TIMELINE)
        jank_ticks_add(&app->rhythm.do_frames, range.ts);
}

// From here on both tokens lead to the doFrame's draft, which takes over the rows of the other.
static void resync(JankFrames *frames, JankDraft *draft, int64_t token)
{
    JankProcess *process = draft->frame.process;
    JankDraft *twin = find_draft(frames, process, token);
    if (token == JANK_NO_TOKEN || draft->tokens[1] != JANK_NO_TOKEN || twin == draft)
        return;
    draft->tokens[1] = token;
    map_put(&app_of(frames, process)->slot_of_token, (uint64_t)token, draft->slot);
    if (twin)
        jank_draft_take_rows(draft, twin);
}

static void add_draw(JankFrames *frames, const JankThread *thread, JankRange range, int64_t token)
{
    frames->best_sign = MAX(frames->best_sign, SIGN_DRAW_FRAME);
    JankDraft *draft = find_draft(frames, thread->process, token);
    if (!draft && (token == JANK_NO_TOKEN || frames->best_sign != SIGN_TIMELINE))
        draft = enclosing_draft(app_of(frames, thread->process), NULL, range.ts);
    if (!draft)
        return;
    draft->frame.render_thread = thread;
    draft->frame.draw = range;
    jank_draft_extend(draft, range.end);
}

static void add_gpu_wait(App *app, const JankThread *thread, JankRange range)
{
    thread->process->gpu_waiter = thread;
    jank_draft_give_gpu_wait(app->recent, RECENT_FRAMES, range, app->gpu_end);
    app->gpu_end = range.end;
}

void jank_frames_add_slice(JankFrames *frames, JankThread *thread, JankRange range, Text name)
{
    int64_t token;
    JankLandmark landmark = jank_landmark(name, &token);
    if (landmark == JANK_LANDMARK_NONE || !thread->process)
        return;
    App *app = app_of(frames, thread->process);
    JankDraft *enclosing = enclosing_draft(app, thread, range.ts);
    if (landmark == JANK_LANDMARK_DO_FRAME && !enclosing)
        add_do_frame(frames, thread, range, token);
    else if (landmark == JANK_LANDMARK_RESYNC && enclosing)
        resync(frames, enclosing, token);
    else if (landmark == JANK_LANDMARK_VIEW_DRAW && enclosing)
        enclosing->has_view_draw = true;
    else if (landmark == JANK_LANDMARK_VSYNC_REQUEST && thread->request_ts <= thread->frame_ts)
        thread->request_ts = range.ts;
    else if (landmark == JANK_LANDMARK_DRAW_FRAME)
        add_draw(frames, thread, range, token);
    else if (landmark == JANK_LANDMARK_GPU_WAIT)
        add_gpu_wait(app, thread, range);
}

static Sign sign_of(const JankDraft *draft)
{
    if (draft->has_actual)
        return SIGN_TIMELINE;
    if (draft->frame.ui_thread && draft->frame.render_thread)
        return SIGN_DRAW_FRAME;
    return draft->has_view_draw ? SIGN_VIEW_DRAW : SIGN_NONE;
}

static int by_start(const void *left, const void *right)
{
    const JankFrame *a = &(*(JankDraft *const *)left)->frame;
    const JankFrame *b = &(*(JankDraft *const *)right)->frame;
    if (a->range.ts != b->range.ts)
        return COMPARE(a->range.ts, b->range.ts);
    if (a->process != b->process)
        return COMPARE(a->process->pid, b->process->pid);
    return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->range.end, b->range.end);
}

// Frames of the UI thread end in the order that they start. One that overtakes was drawn by
// RenderThread alone, and a start that equals the expected one (Android 12) tells nothing.
static int64_t next_start(const JankFrames *frames, size_t at)
{
    enum { FARTHEST = 64 };
    const JankFrame *frame = &frames->open.items[at]->frame;
    for (size_t i = at + 1; i < MIN(frames->open.count, at + FARTHEST); i++) {
        const JankDraft *next = frames->open.items[i];
        JankRange range = next->frame.range;
        if (range.ts >= frame->range.end)
            break;
        if (next->frame.process == frame->process && next->has_actual &&
            range.ts != next->expected.ts && range.end >= frame->range.end)
            return range.ts;
    }
    return INT64_MAX;
}

static void hand_over(JankFrames *frames, size_t at)
{
    JankDraft *draft = frames->open.items[at];
    if (draft->has_actual)
        jank_draft_time_by_timeline(draft);
    else if (draft->frame.ui_thread && frames->best_sign != SIGN_TIMELINE)
        jank_draft_time_by_vsync(draft, &frames->vsyncs,
                                 &app_of(frames, draft->frame.process)->rhythm);
    if (sign_of(draft) != frames->best_sign)
        return;
    draft->frame.next_ts = next_start(frames, at);
    frames->handed_over++;
    frames->unjudged += draft->frame.is_estimate && !draft->frame.has_budget;
    frames->handler(frames->context, &draft->frame);
}

int64_t jank_frames_settle(JankFrames *frames, int64_t now_ts)
{
    int64_t settled_ts = now_ts - margin_of(frames);
    int64_t needed_ts = settled_ts;
    bool in_turn = true;
    size_t kept = 0;
    ARRAY_SORT(&frames->open, by_start);
    for (size_t at = 0; at < frames->open.count; at++) {
        JankDraft *draft = frames->open.items[at];
        // A frame that was expected may yet start, however long its thread is held up.
        bool is_awaited = draft->has_expected && !draft->has_actual && !draft->frame.ui_thread;
        int64_t limit_ts = draft->first_ts + JANK_LONGEST_WINDOW;
        int64_t end = is_awaited ? limit_ts : MAX(draft->frame.range.end, draft->frame.ui.end);
        if (MIN(end, limit_ts) < settled_ts && (in_turn || is_awaited)) {
            hand_over(frames, at);
            close_draft(frames, draft);
            continue;
        }
        in_turn &= is_awaited;
        needed_ts = MIN(needed_ts, draft->first_ts - draft->lookback_ns);
        frames->open.items[kept++] = draft;
    }
    frames->open.count = kept;
    return needed_ts;
}

void jank_frames_require_some(const JankFrames *frames, const char *file_name)
{
    if (frames->handed_over == 0)
        fail("%s: the trace has no frames; record while the app draws, with the data source "
             "android.surfaceflinger.frametimeline (Android 12 and later) and the atrace "
             "categories gfx and view",
             file_name);
    const char *remedy = "record the atrace category gfx, which has the counter VSYNC-app";
    if (frames->unjudged == frames->handed_over)
        fail("%s: the trace has no frame timeline, and too few frames to show the vsync period; %s",
             file_name, remedy);
    if (frames->unjudged > 0)
        warning("the vsync period is unknown for %zu frames, so none of them counts as late; %s",
                frames->unjudged, remedy);
}

void jank_frames_free(JankFrames *frames)
{
    for (size_t i = 0; i < frames->slots.count; i++) {
        buffer_free(&frames->slots.items[i]->frame.type_names);
        free(frames->slots.items[i]);
    }
    for (size_t i = 0; i < frames->apps.count; i++) {
        map_free(&frames->apps.items[i].slot_of_token);
        free(frames->apps.items[i].rhythm.do_frames.items);
    }
    free(frames->apps.items);
    free(frames->slots.items);
    free(frames->open.items);
    free(frames->free_slots.items);
    free(frames->vsyncs.items);
    free(frames);
}
