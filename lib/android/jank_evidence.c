#include "android/jank_evidence.h"

#include <inttypes.h>

#include "blame/evidence.h"

static void say_finish(const Sentence *sentence, const JudgedFrame *late, const char *subject)
{
    const Frame *frame = &late->frame;
    evidence_say(sentence, subject);
    if (frame->is_cut)
        evidence_say(sentence, " was still drawing when the trace ended");
    else if (frame->has_budget)
        buffer_printf(sentence->out, " finished %.1f ms %s its deadline",
                      evidence_ms(llabs(frame->overrun_ns)),
                      frame->overrun_ns > 0 ? "after" : "before");
    else
        buffer_printf(sentence->out, " took %.1f ms",
                      evidence_ms(frame->range.end - frame->range.ts));
}

static void say_display_frame(const Sentence *sentence, const JudgedFrame *late)
{
    DisplayFrame display = late->frame.display;
    if (range_ns(display.actual) == 0)
        return;
    buffer_printf(sentence->out, ": display frame %" PRId64 " took %.1f ms", display.token,
                  evidence_ms(range_ns(display.actual)));
    if (range_ns(display.expected) > 0)
        buffer_printf(sentence->out, " against a budget of %.1f",
                      evidence_ms(range_ns(display.expected)));
}

static void explain_type(const Sentence *sentence, const JudgedFrame *late)
{
    const Frame *frame = &late->frame;
    const Verdict *verdict = sentence->verdict;
    if (verdict->cause == CAUSE_COMPOSITOR || verdict->cause == CAUSE_DISPLAY) {
        evidence_say(sentence, verdict->cause == CAUSE_DISPLAY ? "The display was late"
                                                               : "SurfaceFlinger was late");
        say_display_frame(sentence, late);
    } else if (verdict->cause == CAUSE_STUFFING) {
        evidence_say(sentence, late->side == SIDE_OF_APP
                                   ? "The frame queued behind the app's earlier buffers"
                                   : "The frame queued behind SurfaceFlinger's earlier frames");
    } else if (verdict->cause == CAUSE_PREDICTION) {
        evidence_say(sentence, "SurfaceFlinger mispredicted when the display would refresh");
    } else if (verdict->cause == CAUSE_KNOCK_ON) {
        evidence_say(sentence, "The frame was dropped");
    } else if (frame->is_surface) {
        evidence_say(sentence,
                     frame->gpu_waiter
                         ? "SurfaceFlinger took the buffer late, and the trace does not say why"
                         : "SurfaceFlinger took the buffer late, or the GPU was still drawing it");
    } else {
        evidence_say_name(sentence, "The frame timeline says '", buffer_text(&frame->type_names),
                          "' and gives no reason");
    }
    if (late->origin.id != frame->id)
        buffer_printf(sentence->out, ", in a backlog that late frame %" PRId64 " started",
                      late->origin.id);
    say_finish(sentence, late, "; the app");
}

static void explain_knock_on(const Sentence *sentence, const JudgedFrame *late)
{
    const Frame *frame = &late->frame;
    buffer_printf(sentence->out, "The frame waited %.1f ms behind late frame %" PRId64,
                  evidence_ms(sentence->verdict->behind_ns), late->late_id);
    if (late->origin.thread)
        evidence_say_name(sentence, ", in a run that ",
                          evidence_slice_name(sentence->engine, &late->origin.slice), " started");
    if (frame->has_budget)
        buffer_printf(sentence->out, "; without that it would have had %.1f ms to spare",
                      evidence_ms(sentence->verdict->behind_ns - frame->overrun_ns));
}

static void explain_gap(const Sentence *sentence, const JudgedFrame *late)
{
    const Frame *frame = &late->frame;
    const char *missing[] = {!frame->has_view ? "view" : NULL, !frame->has_gfx ? "gfx" : NULL};
    say_finish(sentence, late, "The app");
    buffer_printf(sentence->out, ", and the trace does not show what it did for %.1f ms",
                  evidence_ms(sentence->verdict->cause_ns));
    if (!frame->is_surface &&
        evidence_say_list(sentence, missing, COUNT_OF(missing), "; record with atrace: ", ", ") ==
            0 &&
        !frame->ui_thread)
        evidence_say(sentence, "; no thread of it has a doFrame with this token, so another "
                               "process may have animated its layer");
    evidence_say_missing_states(sentence, frame_window(frame));
}

static void say_thread(const Sentence *sentence, const Frame *frame)
{
    const Verdict *verdict = sentence->verdict;
    bool starts = verdict->phase != FRAME_BEFORE;
    if (frame->is_surface && verdict->thread)
        evidence_say_name(sentence, "The thread ", verdict->thread->name, "");
    else if (verdict->phase == FRAME_RENDER)
        evidence_say(sentence, "RenderThread");
    else if (engine_has_role(sentence->engine, verdict->thread, ROLE_RENDERER))
        evidence_say(sentence, "RenderThread, which the UI thread waited for,");
    else
        evidence_say(sentence, starts ? "The UI thread" : "the UI thread");
}

// With the slice around it or, before a frame, with the outermost one, which names the other work.
static void say_slice(const Sentence *sentence)
{
    const Step *steps = sentence->breakdown->steps.items;
    const Step *outer = &steps[sentence->verdict->step->parent];
    while (outer->phase == FRAME_BEFORE && outer->is_slice && steps[outer->parent].is_slice)
        outer = &steps[outer->parent];
    buffer_append(sentence->out,
                  evidence_slice_name(sentence->engine, verdict_slice(sentence->verdict)));
    if (engine_marker(sentence->engine, outer->longest.pattern) != MARKER_WINDOW)
        evidence_say_name(sentence, " (in ", evidence_slice_name(sentence->engine, &outer->longest),
                          ")");
}

static void explain_excess(const Sentence *sentence, const JudgedFrame *late)
{
    const Verdict *verdict = sentence->verdict;
    if (verdict->phase == FRAME_BEFORE)
        buffer_printf(sentence->out, "The frame started %.1f ms late: ",
                      evidence_ms(frame_start_ts(&late->frame) - late->frame.due_ts));
    if (verdict_slice(verdict))
        say_slice(sentence);
    else if (verdict->phase == FRAME_GPU)
        evidence_say(sentence, late->frame.is_surface ? "After the buffer was queued, the GPU"
                                                      : "After RenderThread was done, the GPU");
    else
        say_thread(sentence, &late->frame);
    evidence_say_time(sentence, verdict->phase == FRAME_BEFORE ? " of that" : "");
    evidence_say_cause(sentence);
    if (verdict->behind_ns >= NS_PER_MS)
        buffer_printf(sentence->out, "; the frame also waited %.1f ms behind late frame %" PRId64,
                      evidence_ms(verdict->behind_ns), late->late_id);
}

static void say_caveats(const Sentence *sentence, const JudgedFrame *late)
{
    const Verdict *verdict = sentence->verdict;
    bool is_own = verdict->cause != CAUSE_KNOCK_ON;
    const char *caveats[] = {
        is_own && !verdict->has_peers ? "no healthy frame to compare with" : NULL,
        is_own && verdict->is_ordinary ? "the healthy frames take about as long" : NULL,
        verdict->cause == CAUSE_KERNEL_WAIT && verdict->suspect.weight == 0
            ? "the trace does not name the kernel function"
            : NULL,
        is_own && sentence->engine->timeline->thread_slices.end == 0 ? "no slices recorded" : NULL,
        late->frame.ui_thread && late->frame.ui_thread->process != late->frame.process
            ? "another process animates this layer"
            : NULL,
        late->frame.is_surface    ? "deadline estimated from the app's own rate"
        : late->frame.is_estimate ? "deadline estimated from the vsync"
                                  : NULL,
    };
    if (evidence_say_list(sentence, caveats, COUNT_OF(caveats), " (", "; ") > 0)
        evidence_say(sentence, ")");
}

void jank_evidence_append(Buffer *out, Engine *engine, const JudgedFrame *late)
{
    const Sentence sentence = {out, engine, &late->breakdown, &late->verdict, 0};
    if (!late->is_examined) {
        explain_type(&sentence, late);
    } else if (late->verdict.cause == CAUSE_UNKNOWN && !verdict_slice(&late->verdict)) {
        explain_gap(&sentence, late);
    } else {
        (late->verdict.cause == CAUSE_KNOCK_ON ? explain_knock_on : explain_excess)(&sentence,
                                                                                    late);
        say_caveats(&sentence, late);
    }
}
