#include "jank/evidence.h"

#include <inttypes.h>

typedef struct {
    Buffer *out;
    const JankCase *late;
    const JankVerdict *verdict;
} Sentence;

static void say(const Sentence *sentence, const char *words)
{
    buffer_append(sentence->out, text_of(words));
}

static double ms(int64_t ns)
{
    return (double)ns / JANK_MS;
}

// Says nothing if the name is empty.
static void say_name(const Sentence *sentence, const char *before, Text name, const char *after)
{
    if (name.size == 0)
        return;
    say(sentence, before);
    buffer_append(sentence->out, name);
    say(sentence, after);
}

// Says the items that are not NULL, and returns how many those were.
static size_t say_list(const Sentence *sentence, const char *const *items, size_t count,
                       const char *before, const char *between)
{
    size_t said = 0;
    for (size_t i = 0; i < count; i++)
        if (items[i])
            buffer_printf(sentence->out, "%s%s", said++ ? between : before, items[i]);
    return said;
}

static void say_finish(const Sentence *sentence, const char *subject)
{
    const JankFrame *frame = &sentence->late->frame;
    say(sentence, subject);
    if (frame->is_cut)
        say(sentence, " was still drawing when the trace ended");
    else if (frame->has_budget)
        buffer_printf(sentence->out, " finished %.1f ms %s its deadline",
                      ms(llabs(frame->overrun_ns)), frame->overrun_ns > 0 ? "after" : "before");
    else
        buffer_printf(sentence->out, " took %.1f ms", ms(frame->range.end - frame->range.ts));
}

static void say_display_frame(const Sentence *sentence)
{
    JankDisplayFrame display = sentence->late->display;
    if (display.dur_ns == 0)
        return;
    buffer_printf(sentence->out, ": display frame %" PRId64 " took %.1f ms", display.token,
                  ms(display.dur_ns));
    if (display.budget_ns > 0)
        buffer_printf(sentence->out, " against a budget of %.1f", ms(display.budget_ns));
}

static void explain_type(const Sentence *sentence)
{
    const JankFrame *frame = &sentence->late->frame;
    const JankVerdict *verdict = sentence->verdict;
    if (verdict->cause == JANK_CAUSE_COMPOSITOR || verdict->cause == JANK_CAUSE_DISPLAY) {
        say(sentence, verdict->cause == JANK_CAUSE_DISPLAY ? "The display was late"
                                                           : "SurfaceFlinger was late");
        say_display_frame(sentence);
    } else if (verdict->cause == JANK_CAUSE_STUFFING) {
        say(sentence, verdict->side == JANK_SIDE_APP
                          ? "The frame queued behind the app's earlier buffers"
                          : "The frame queued behind SurfaceFlinger's earlier frames");
    } else if (verdict->cause == JANK_CAUSE_PREDICTION) {
        say(sentence, "SurfaceFlinger mispredicted when the display would refresh");
    } else if (verdict->cause == JANK_CAUSE_KNOCK_ON) {
        say(sentence, "The frame was dropped");
    } else {
        say_name(sentence, "The frame timeline says '", buffer_text(&frame->type_names),
                 "' and gives no reason");
    }
    if (verdict->origin_id != frame->id)
        buffer_printf(sentence->out, ", in a backlog that late frame %" PRId64 " started",
                      verdict->origin_id);
    say_finish(sentence, "; the app");
}

static void explain_knock_on(const Sentence *sentence)
{
    const JankFrame *frame = &sentence->late->frame;
    buffer_printf(sentence->out, "The frame waited %.1f ms behind late frame %" PRId64,
                  ms(sentence->verdict->behind_ns), sentence->late->late_id);
    if (frame->has_budget)
        buffer_printf(sentence->out, "; without that it would have had %.1f ms to spare",
                      ms(sentence->verdict->behind_ns - frame->overrun_ns));
}

static void explain_gap(const Sentence *sentence)
{
    const JankFrame *frame = &sentence->late->frame;
    const char *missing[] = {
        !frame->ui_thread ? "view" : NULL,
        !frame->render_thread ? "gfx" : NULL,
        !sentence->late->has_states ? "sched" : NULL,
    };
    say_finish(sentence, "The app");
    buffer_printf(sentence->out, ", and the trace does not show what it did for %.1f ms",
                  ms(sentence->verdict->cause_ns));
    if (say_list(sentence, missing, COUNT_OF(missing), "; record with atrace: ", ", ") == 0)
        say(sentence, ", where thread states are missing");
}

static void say_thread(const Sentence *sentence)
{
    const JankVerdict *verdict = sentence->verdict;
    bool starts = verdict->phase != JANK_PHASE_BEFORE;
    if (verdict->phase == JANK_PHASE_RENDER)
        say(sentence, "RenderThread");
    else if (jank_is_render_thread(verdict->thread))
        say(sentence, "RenderThread, which the UI thread waited for,");
    else
        say(sentence, starts ? "The UI thread" : "the UI thread");
}

// With the slice around it or, before a frame, with the outermost one, which names the other work.
static void say_slice(const Sentence *sentence)
{
    const JankProfile *profile = &sentence->late->profile;
    const JankStep *steps = profile->steps.items;
    const JankStep *outer = &steps[sentence->verdict->step->parent];
    while (outer->phase == JANK_PHASE_BEFORE && outer->is_slice && steps[outer->parent].is_slice)
        outer = &steps[outer->parent];
    Text name = jank_profile_name(profile, outer->name);
    buffer_append(sentence->out, sentence->verdict->slice);
    if (!jank_is_frame_slice(name))
        say_name(sentence, " (in ", name, ")");
}

// "bind took 21.4 ms in 3 calls, usually 1.2"
static void say_time(const Sentence *sentence)
{
    const JankVerdict *verdict = sentence->verdict;
    const JankProfile *profile = &sentence->late->profile;
    const JankStep *step = verdict->step;
    bool is_slice = step && step->is_slice;
    bool is_slowdown = verdict->cause == verdict->slowdown.cause && !step;
    if (verdict->phase == JANK_PHASE_BEFORE)
        buffer_printf(sentence->out, "The frame started %.1f ms late: ",
                      ms(profile->start_ts - profile->window.ts));
    if (is_slice)
        say_slice(sentence);
    else if (verdict->phase == JANK_PHASE_GPU)
        say(sentence, "After RenderThread was done, the GPU");
    else
        say_thread(sentence);
    buffer_printf(sentence->out, " %s %.1f ms", is_slowdown ? "ran for" : "took",
                  ms(verdict->own_ns));
    if (verdict->phase == JANK_PHASE_BEFORE)
        say(sentence, " of that");
    if (step && step->has_children)
        say(sentence, is_slice ? " by itself" : " outside any slice");
    if (is_slice && step->calls > 1)
        buffer_printf(sentence->out, " in %" PRIu32 " calls", step->calls);
    if (verdict->has_baseline && verdict->usual_ns == 0)
        say(sentence, ", usually none");
    else if (verdict->has_baseline)
        buffer_printf(sentence->out, ", usually %.*f", verdict->usual_ns < JANK_MS / 10 ? 2 : 1,
                      ms(verdict->usual_ns));
}

static void say_slowdown(const Sentence *sentence)
{
    JankSlowdown slowdown = sentence->verdict->slowdown;
    if (slowdown.cause == JANK_CAUSE_LITTLE_CORE) {
        buffer_printf(sentence->out,
                      ", on the smaller cores of cluster %d instead of cluster %d, where the same "
                      "work takes %.1f times as long",
                      slowdown.cluster, slowdown.usual_cluster, slowdown.stretch);
        return;
    }
    buffer_printf(sentence->out, ", with the CPU at %.0f MHz instead of %.0f", slowdown.khz / 1000,
                  slowdown.usual_khz / 1000);
    if (slowdown.cap_khz > 0)
        buffer_printf(sentence->out, ", under a frequency cap of %" PRId64 " MHz",
                      slowdown.cap_khz / 1000);
}

static void say_running(const Sentence *sentence)
{
    JankSuspect suspect = sentence->verdict->suspect;
    say(sentence, "running");
    if (suspect.weight > 0)
        buffer_printf(sentence->out, ", with %" PRId64 " of %" PRId64 " samples in ",
                      suspect.weight, suspect.all_weights);
    buffer_append(sentence->out, suspect.name);
}

static void say_wait(const Sentence *sentence)
{
    static const struct {
        char wait[48], before_culprit[24];
    } WORDS[JANK_BOOKED_CAUSES] = {
        [JANK_CAUSE_CONTENTION] = {"waiting for a CPU", " behind "},
        [JANK_CAUSE_LOCK] = {"waiting for a lock", " held by "},
        [JANK_CAUSE_GC] = {"waiting for garbage collection", " by "},
        [JANK_CAUSE_BINDER] = {"waiting for a binder call", " to "},
        [JANK_CAUSE_SLEEP] = {"asleep", " until woken by "},
        [JANK_CAUSE_DISK_IO] = {"waiting for the disk", " in "},
        [JANK_CAUSE_KERNEL_WAIT] = {"blocked in the kernel", " at "},
        [JANK_CAUSE_GPU] = {"waiting for the GPU", ""},
        [JANK_CAUSE_STUFFING] = {"waiting for the compositor to free a buffer", ""},
    };
    const JankVerdict *verdict = sentence->verdict;
    JankSuspect suspect = verdict->suspect;
    say(sentence, WORDS[verdict->cause].wait);
    if (suspect.weight > 0 && suspect.weight < verdict->cause_ns - verdict->cause_ns / 10)
        buffer_printf(sentence->out, ", %s%.1f ms of that", verdict->culprit.size ? "" : "only ",
                      ms(suspect.weight));
    say_name(sentence, WORDS[verdict->cause].before_culprit, suspect.name, "");
    say_name(sentence, " of ", suspect.process, "");
    say_name(sentence, ", which was in ", suspect.task, "");
}

static void say_reason(const Sentence *sentence)
{
    const JankVerdict *verdict = sentence->verdict;
    if (verdict->cause == JANK_CAUSE_LOW_FREQ || verdict->cause == JANK_CAUSE_LITTLE_CORE) {
        say_slowdown(sentence);
    } else if (verdict->cause == JANK_CAUSE_UNKNOWN) {
        say(sentence, "; to learn why, record thread states (the category sched)");
    } else if (verdict->phase != JANK_PHASE_GPU) {
        buffer_printf(sentence->out, "; %.1f ms of it ", ms(verdict->cause_ns));
        if (verdict->cause == JANK_CAUSE_COMPUTE)
            say_running(sentence);
        else
            say_wait(sentence);
    }
    if (verdict->behind_ns >= JANK_MS)
        buffer_printf(sentence->out, "; the frame also waited %.1f ms behind late frame %" PRId64,
                      ms(verdict->behind_ns), sentence->late->late_id);
}

static void say_caveats(const Sentence *sentence)
{
    const JankVerdict *verdict = sentence->verdict;
    bool is_own = verdict->cause != JANK_CAUSE_KNOCK_ON;
    const char *caveats[] = {
        is_own && !verdict->has_baseline ? "no healthy frame to compare with" : NULL,
        is_own && verdict->is_ordinary ? "the healthy frames take about as long" : NULL,
        verdict->cause == JANK_CAUSE_KERNEL_WAIT && verdict->suspect.name.size == 0
            ? "the trace does not name the kernel function"
            : NULL,
        is_own && !sentence->late->has_slices ? "no slices recorded" : NULL,
        sentence->late->frame.is_estimate ? "deadline estimated from the vsync" : NULL,
    };
    if (say_list(sentence, caveats, COUNT_OF(caveats), " (", "; ") > 0)
        say(sentence, ")");
}

void jank_evidence_write(Buffer *out, const JankCase *late, const JankVerdict *verdict)
{
    const Sentence sentence = {out, late, verdict};
    if (!verdict->is_examined) {
        explain_type(&sentence);
        return;
    }
    if (verdict->cause == JANK_CAUSE_KNOCK_ON) {
        explain_knock_on(&sentence);
    } else if (verdict->cause == JANK_CAUSE_UNKNOWN && verdict->slice.size == 0) {
        explain_gap(&sentence);
        return;
    } else {
        say_time(&sentence);
        say_reason(&sentence);
    }
    say_caveats(&sentence);
}
