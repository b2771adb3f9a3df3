#include "blame/evidence.h"

#include <inttypes.h>

#include "blame/chain.h"
#include "tsv/writer.h"

void evidence_say_name(const Sentence *sentence, const char *before, Text name, const char *after)
{
    if (name.size == 0)
        return;
    evidence_say(sentence, before);
    buffer_append(sentence->out, name);
    evidence_say(sentence, after);
}

size_t evidence_say_list(const Sentence *sentence, const char *const *items, size_t count,
                         const char *before, const char *between)
{
    size_t said = 0;
    for (size_t i = 0; i < count; i++)
        if (items[i])
            buffer_printf(sentence->out, "%s%s", said++ ? between : before, items[i]);
    return said;
}

Text evidence_slice_name(Engine *engine, const Slice *slice)
{
    Text name = slice ? thread_slice_name(engine->timeline, slice) : TEXT("");
    return slice && engine_marker(engine, slice->pattern) == MARKER_WINDOW
               ? text_head(name, text_find(name, " "))
               : name;
}

void evidence_say_time(const Sentence *sentence, const char *of_what)
{
    const Verdict *verdict = sentence->verdict;
    const Step *step = verdict->step;
    bool is_slowdown = verdict->cause == verdict->slowdown.cause && !step;
    buffer_printf(sentence->out, " %s %.*f ms%s", is_slowdown ? "ran for" : "took",
                  1 + sentence->more_decimals, evidence_ms(verdict->own_ns), of_what);
    if (step && step->has_children)
        evidence_say(sentence, step->is_slice ? " by itself" : " outside any slice");
    if (step && step->calls > 1)
        buffer_printf(sentence->out, " in %" PRIu32 " calls", step->calls);
    if (verdict->has_peers && verdict->usual_ns == 0)
        evidence_say(sentence, ", usually none");
    else if (verdict->has_peers)
        buffer_printf(sentence->out, ", usually %.*f",
                      MAX(verdict->usual_ns < NS_PER_MS / 10 ? 2 : 1, 1 + sentence->more_decimals),
                      evidence_ms(verdict->usual_ns));
}

static void say_slowdown(const Sentence *sentence)
{
    Slowdown slowdown = sentence->verdict->slowdown;
    if (slowdown.cause == CAUSE_LITTLE_CORE) {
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
    Suspect suspect = sentence->verdict->suspect;
    evidence_say(sentence, "running");
    if (suspect.weight > 0)
        buffer_printf(sentence->out, ", with %" PRId64 " of %" PRId64 " samples in ",
                      suspect.weight, suspect.all_weights);
    buffer_append(sentence->out,
                  timeline_text(sentence->engine->timeline, suspect.share.largest.name));
}

static void say_wait(const Sentence *sentence)
{
    static const struct {
        char wait[48], before_culprit[24];
    } words[CAUSE_BOOKED_COUNT] = {
        [CAUSE_CONTENTION] = {"waiting for a CPU", " behind "},
        [CAUSE_LOCK] = {"waiting for a lock", " held by "},
        [CAUSE_GC] = {"waiting for garbage collection", " by "},
        [CAUSE_BINDER] = {"waiting for a binder call", " to "},
        [CAUSE_SLEEP] = {"asleep", " until woken by "},
        [CAUSE_DISK_IO] = {"waiting for the disk", " in "},
        [CAUSE_KERNEL_WAIT] = {"blocked in the kernel", " at "},
        [CAUSE_GPU] = {"waiting for the GPU", ""},
        [CAUSE_STUFFING] = {"waiting for the compositor to free a buffer", ""},
    };
    const Verdict *verdict = sentence->verdict;
    Suspect suspect = verdict->suspect;
    if (verdict->cause == CAUSE_GC && suspect.share.state == STATE_RUNNING) {
        evidence_say(sentence, "collecting garbage");
        return;
    }
    evidence_say(sentence, words[verdict->cause].wait);
    if (suspect.weight > 0 && suspect.weight < verdict->cause_ns - verdict->cause_ns / 10)
        buffer_printf(sentence->out, ", %s%.*f ms of that", verdict->culprit ? "" : "only ",
                      1 + sentence->more_decimals, evidence_ms(suspect.weight));
    evidence_say_name(sentence, words[verdict->cause].before_culprit,
                      timeline_text(sentence->engine->timeline, suspect.share.largest.name), "");
    evidence_say_name(sentence, " of ",
                      timeline_text(sentence->engine->timeline, suspect.share.largest.process), "");
    evidence_say_name(sentence, ", which was in ",
                      timeline_text(sentence->engine->timeline, suspect.share.largest.task), "");
}

void evidence_say_missing_states(const Sentence *sentence, Range range)
{
    Range states = sentence->engine->timeline->states;
    if (states.end == 0)
        evidence_say(sentence, "; to learn why, record thread states (the category sched)");
    else if (range.ts < states.ts)
        buffer_printf(sentence->out,
                      "; thread states (sched) begin only %.3f s later, so record with a larger "
                      "buffer, or wait before the test",
                      (double)(states.ts - range.ts) / 1e9);
    else if (range.end > states.end)
        evidence_say(sentence, "; thread states (sched) end before it does, so record for longer");
}

void evidence_say_cause(const Sentence *sentence)
{
    const Verdict *verdict = sentence->verdict;
    if (verdict->cause == CAUSE_LOW_FREQ || verdict->cause == CAUSE_LITTLE_CORE) {
        say_slowdown(sentence);
    } else if (verdict->cause == CAUSE_UNKNOWN) {
        evidence_say_missing_states(sentence, sentence->breakdown->range);
    } else if (verdict->thread) {
        buffer_printf(sentence->out, "; %.*f ms of it ", 1 + sentence->more_decimals,
                      evidence_ms(verdict->cause_ns));
        (verdict->cause == CAUSE_COMPUTE ? say_running : say_wait)(sentence);
    }
}

void evidence_say_verdict(const Sentence *sentence)
{
    const Verdict *verdict = sentence->verdict;
    if (verdict_slice(verdict))
        buffer_append(sentence->out, evidence_slice_name(sentence->engine, verdict_slice(verdict)));
    else
        evidence_say(sentence, "The thread");
    evidence_say_time(sentence, "");
    evidence_say_cause(sentence);
}

void evidence_put_verdict(const Sentence *sentence)
{
    const Verdict *verdict = sentence->verdict;
    tsv_put_cell(evidence_slice_name(sentence->engine, verdict_slice(verdict)));
    tsv_put_string(cause_name(verdict->cause));
    tsv_put_cell(timeline_text(sentence->engine->timeline, verdict->culprit));
    tsv_put_fixed(verdict->explained_pct, 1);
    tsv_put_cell(buffer_text(sentence->out));
    sentence->out->size = 0;
    chain_append(sentence->out, sentence->engine, &verdict->suspect.share);
    tsv_put_cell(buffer_text(sentence->out));
    sentence->out->size = 0;
}

void evidence_warn_of_gaps(const Timeline *timeline, int64_t unknown_ns)
{
    if (timeline->states.end == 0)
        warning("the input has no thread states, so only the slices tell of causes; record the "
                "atrace category sched, and keep the kind state if you give pftrace2tsv -k");
    else if (unknown_ns >= NS_PER_MS)
        warning("thread states are missing for %.1f ms, whose cause is unknown; record with a "
                "larger buffer, and until the work is done",
                evidence_ms(unknown_ns));
    if (timeline->thread_slices.end == 0)
        warning("the input has no slices of threads, so none is named; record atrace categories "
                "such as am, view and gfx, with atrace_apps");
}
