#include "jank/profile.h"

#define NO_CALL SIZE_MAX

typedef struct {
    JankProfile *profile;
    JankProfiler *profiler;
    JankHistory *history;
    const JankFrame *frame;
    JankProfileOptions options;
} Making;

// What holds inside an open slice. The system's markers belong to the step around them.
typedef struct {
    int64_t end;
    uint32_t step;
    size_t call, depth;
    JankMarker marker;
    const JankSlice *marked;
    bool is_sealed;  // all slices inside are the system's
    bool is_earlier; // it is another frame's work
    bool awaits_buffer;
} Level;

static void walk(const Making *making, JankLeg leg);

int64_t jank_times_total(const JankTimes *times)
{
    int64_t ns = 0;
    for (int cause = 0; cause < JANK_BOOKED_CAUSES; cause++)
        ns += times->ns[cause];
    return ns;
}

static JankName keep_name(JankProfile *profile, Text name)
{
    buffer_append(&profile->names, name);
    return (JankName){profile->names.size - name.size, name.size};
}

// The step for a slice's name under the path `parent`, or for a path's start.
static uint32_t step_for(const Making *making, JankLeg leg, uint32_t parent, Text name)
{
    JankProfile *profile = making->profile;
    Buffer *key = &making->profiler->key;
    key->size = 0;
    buffer_append(key, (Text){(const char *)&parent, sizeof parent});
    jank_fold_name(key, name);
    uint32_t path = intern_add(&making->profiler->paths, buffer_text(key));
    uint32_t at = map_number(&profile->step_of_path, path);
    if (at == profile->steps.count)
        ARRAY_PUSH(&profile->steps, (JankStep){.path = path,
                                               .phase = leg.phase,
                                               .thread = leg.thread ? leg.thread->name : TEXT(""),
                                               .last_call_ts = -1,
                                               .last_call = NO_CALL});
    return at;
}

// The start of a path: one for each phase and kind of thread, and one for earlier frames.
static uint32_t first_step(const Making *making, JankLeg leg, bool is_earlier)
{
    uint32_t kind = is_earlier ? 3 : !leg.thread ? 2 : leg.thread->is_render_thread;
    return step_for(making, leg, UINT32_MAX - 4 * leg.phase - kind, TEXT(""));
}

static size_t add_call(const Making *making, Level level, JankRange range, Text name)
{
    JankProfile *profile = making->profile;
    if (!making->options.wants_calls)
        return NO_CALL;
    range = (JankRange){MAX(range.ts, profile->window.ts), MIN(range.end, profile->window.end)};
    // The route can leave a slice and come back to it, or go on outside any in another state.
    JankStep *step = &profile->steps.items[level.step];
    JankCall *last = step->last_call != NO_CALL ? &profile->calls.items[step->last_call] : NULL;
    if (last && range.ts == (step->is_slice ? last->range.ts : last->range.end)) {
        last->range.end = range.end;
    } else {
        step->last_call = profile->calls.count;
        ARRAY_PUSH(&profile->calls,
                   (JankCall){level.step, level.depth, keep_name(profile, name), range, {0}});
    }
    return step->last_call;
}

static void mark(const Making *making, Level *level, JankMarker marker, const JankSlice *slice)
{
    if (marker == JANK_MARKER_SURFACE || marker == JANK_MARKER_DEQUEUE) {
        if (!level->is_sealed)
            level->awaits_buffer = marker == JANK_MARKER_DEQUEUE && making->options.is_steady;
        level->is_sealed = true;
    } else if (marker == JANK_MARKER_ALLOCATION) {
        level->awaits_buffer = false;
    } else if (marker != JANK_MARKER_NONE && marker != JANK_MARKER_DETAIL &&
               level->marker != JANK_MARKER_MONITOR) { // whose child repeats it with less detail
        level->marker = marker;
        level->marked = slice;
        level->is_sealed |= marker == JANK_MARKER_GC;
    }
}

static void enter_step(const Making *making, JankLeg leg, Level *level, const JankSlice *slice)
{
    JankProfile *profile = making->profile;
    Text name = jank_slice_name(leg.thread, slice);
    uint32_t parent = level->step;
    level->depth += profile->steps.items[parent].is_slice;
    level->step =
        step_for(making, leg, profile->steps.items[parent].path, jank_without_token(name));
    profile->steps.items[parent].has_children = true;
    JankStep *step = &profile->steps.items[level->step];
    step->is_slice = true;
    step->parent = parent;
    step->calls += step->last_call_ts != slice->ts;
    step->last_call_ts = slice->ts;
    if (slice->end - slice->ts > step->longest_ns) {
        step->longest_ns = slice->end - slice->ts;
        step->name = keep_name(profile, jank_without_token(name));
    }
    level->call = add_call(making, *level, (JankRange){slice->ts, level->end}, name);
}

static Level enter(const Making *making, JankLeg leg, Level level, const JankSlice *slice)
{
    Text name = jank_slice_name(leg.thread, slice);
    level.end = MIN(level.end, slice->end);
    level.is_earlier |= slice->ts < making->profile->start_ts &&
                        slice->ts <= making->options.late.ts && jank_is_frame_slice(name);
    if (level.is_earlier)
        return level;
    JankMarker marker = jank_marker(name);
    if (!level.is_sealed && jank_marker_is_step(marker))
        enter_step(making, leg, &level, slice);
    mark(making, &level, marker, slice);
    return level;
}

static void book(const Making *making, JankLeg leg, Level level, JankState state, JankCause cause)
{
    JankProfile *profile = making->profile;
    int64_t ns = leg.range.end - leg.range.ts;
    profile->steps.items[level.step].times.ns[cause] += ns;
    profile->phases[leg.phase].ns[cause] += ns;
    size_t call = level.call != NO_CALL ? level.call : add_call(making, level, leg.range, TEXT(""));
    if (call != NO_CALL)
        profile->calls.items[call].state_ns[state] += ns;
}

// Books the part of the leg that was spent behind a late frame, and returns the rest.
static JankLeg book_knock_on(const Making *making, JankLeg leg, int64_t until_ts)
{
    JankLeg behind = {leg.phase, leg.thread, {leg.range.ts, MIN(until_ts, leg.range.end)}};
    if (behind.range.end <= behind.range.ts)
        return leg;
    Level level = {.step = first_step(making, leg, true), .call = NO_CALL};
    book(making, behind, level, JANK_STATE_UNRECORDED, JANK_CAUSE_KNOCK_ON);
    leg.range.ts = behind.range.end;
    return leg;
}

static const JankThread *awaited_renderer(const Making *making, const JankMoment *moment)
{
    bool is_marked = moment->marker == JANK_MARKER_HANDOFF;
    JankState state = moment->span.state;
    if (moment->thread != making->frame->ui_thread ||
        (state != JANK_STATE_SLEEPING && state != JANK_STATE_UNRECORDED) ||
        (!is_marked && moment->marker != JANK_MARKER_NONE))
        return NULL;
    return jank_route_awaited_renderer(making->frame, moment->thread, moment->span, is_marked);
}

// Without a doFrame, a thread that sleeps outside any slice may have nothing to do with the frame.
// It does if it had begun on the frame, and RenderThread went on from there.
static bool may_be_idle(const Making *making, Level level, const JankMoment *moment)
{
    return !making->frame->ui_thread && !making->profile->steps.items[level.step].is_slice &&
           (moment->span.ts <= making->frame->due_ts || !making->profiler->route.renderer);
}

static void book_moment(const Making *making, JankPhase phase, Level level,
                        const JankMoment *moment)
{
    JankProfile *profile = making->profile;
    const JankThread *renderer = awaited_renderer(making, moment);
    if (renderer) {
        phase = phase == JANK_PHASE_UI ? JANK_PHASE_RENDER : phase;
        walk(making, (JankLeg){phase, renderer, moment->range});
        return;
    }
    JankCause cause = jank_moment_cause(making->history, moment);
    if (cause == JANK_CAUSE_SLEEP && may_be_idle(making, level, moment))
        cause = JANK_CAUSE_UNKNOWN;
    book(making, (JankLeg){phase, moment->thread, moment->range}, level, moment->span.state, cause);
    if (cause == JANK_CAUSE_COMPUTE && moment->span.detail >= 0)
        jank_load_add_run(&profile->loads[phase], &making->history->cpus.items[moment->span.detail],
                          moment->range);
    size_t first_share = profile->shares.count;
    if (making->options.wants_shares)
        jank_moment_blame(&profile->shares, making->history, moment, cause);
    for (size_t i = first_share; i < profile->shares.count; i++)
        profile->shares.items[i].step = level.step;
}

// Books a part of a leg in which no slice opens or closes.
static void book_stretch(const Making *making, JankLeg leg, Level level)
{
    if (level.is_earlier)
        leg = book_knock_on(making, leg, INT64_MAX);
    for (int64_t ts = leg.range.ts; ts < leg.range.end;) {
        JankSpan span = jank_span_at(leg.thread, ts);
        JankMoment moment = {leg.thread,   {ts, MIN(span.end, leg.range.end)},
                             span,         level.marker,
                             level.marked, level.awaits_buffer};
        book_moment(making, leg.phase, level, &moment);
        ts = moment.range.end;
    }
}

static void walk(const Making *making, JankLeg leg)
{
    const JankThread *thread = leg.thread;
    ARRAY(Level) open = {0};
    ARRAY_PUSH(&open,
               (Level){.end = INT64_MAX, .step = first_step(making, leg, false), .call = NO_CALL});
    size_t next = jank_first_slice(thread, leg.range.ts);
    for (int64_t ts = leg.range.ts; ts < leg.range.end;) {
        Level level = *ARRAY_LAST(&open);
        const JankSlice *slice = next < thread->slices.count ? &thread->slices.items[next] : NULL;
        if (level.end <= ts) {
            open.count--;
        } else if (slice && slice->ts <= ts) {
            if (slice->end > ts)
                ARRAY_PUSH(&open, enter(making, leg, level, slice));
            next++;
        } else {
            int64_t end = MIN(MIN(level.end, leg.range.end), slice ? slice->ts : INT64_MAX);
            book_stretch(making, (JankLeg){leg.phase, thread, {ts, end}}, level);
            ts = end;
        }
    }
    free(open.items);
}

// Whether the leg's first part counts as a late frame's although no slice says so. On RenderThread
// that is a guess, which is made only if it accounts for the overrun.
static bool may_be_earlier(const Making *making, JankLeg leg)
{
    const JankFrame *frame = making->frame;
    if (leg.phase == JANK_PHASE_RENDER)
        return !frame->render_thread &&
               frame->overrun_ns <= making->options.late.end - frame->due_ts;
    return leg.phase == JANK_PHASE_GPU || (leg.phase == JANK_PHASE_BEFORE && !frame->ui_thread);
}

static void book_leg(const Making *making, JankLeg leg)
{
    if (may_be_earlier(making, leg))
        leg = book_knock_on(making, leg, making->options.late.end);
    if (leg.range.ts == leg.range.end)
        return;
    if (leg.thread)
        walk(making, leg);
    else
        book(making, leg, (Level){.step = first_step(making, leg, false), .call = NO_CALL},
             JANK_STATE_UNRECORDED,
             leg.phase == JANK_PHASE_GPU ? JANK_CAUSE_GPU : JANK_CAUSE_UNKNOWN);
}

void jank_profile_make(JankProfile *profile, JankProfiler *profiler, JankHistory *history,
                       const JankFrame *frame, JankProfileOptions options)
{
    const Making making = {profile, profiler, history, frame, options};
    jank_route_find(&profiler->route, history, frame);
    profile->window = jank_frame_window(frame);
    profile->start_ts = jank_frame_start_ts(frame);
    for (size_t i = 0; i < profiler->route.legs.count; i++)
        book_leg(&making, profiler->route.legs.items[i]);
}

void jank_profile_free(JankProfile *profile)
{
    free(profile->steps.items);
    map_free(&profile->step_of_path);
    buffer_free(&profile->names);
    free(profile->shares.items);
    free(profile->calls.items);
}

void jank_profiler_free(JankProfiler *profiler)
{
    intern_free(&profiler->paths);
    buffer_free(&profiler->key);
    free(profiler->route.legs.items);
}
