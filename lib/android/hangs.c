#include "android/hangs.h"

#include "android/names.h"
#include "blame/wait.h"
#include "timeline/choice.h"

// Without thread states, a thread that pauses for less than this between two slices is busy.
#define LONGEST_PAUSE (NS_PER_MS / 2)

// A frozen process is uninterruptible outside any slice, for longer than this.
#define SHORTEST_FREEZE (100 * NS_PER_MS)

// The time before a run's first slice and after its last is left out, up to this part of the run.
enum { MARGIN_PART = 10 };

typedef struct {
    Engine *engine;
    int64_t least_ns;
    Hangs hangs;
    Thread *thread;
    int64_t run_ts;
    Range sliced; // from the run's first slice to the end of its last; empty if it has none
} HangSearch;

static void end_run(HangSearch *search, Range idle)
{
    Range run = {search->run_ts, idle.ts};
    Range sliced = search->sliced;
    int64_t margin_ns = range_ns(run) / MARGIN_PART;
    if (range_ns(sliced) > 0)
        run = (Range){sliced.ts - run.ts <= margin_ns ? sliced.ts : run.ts,
                      run.end - sliced.end <= margin_ns ? sliced.end : run.end};
    if (range_ns(run) >= MAX(search->least_ns, 1))
        ARRAY_PUSH(&search->hangs,
                   (Hang){run, search->thread,
                          .is_open = idle.ts >= search->engine->timeline->bounds.end});
    search->run_ts = idle.end;
    search->sliced = (Range){0};
}

static bool is_idle(Engine *engine, const Piece *piece)
{
    const Span *span = &piece->span;
    if (span->state == STATE_UNRECORDED)
        return range_ns(piece->range) >= LONGEST_PAUSE;
    if (span->state == STATE_UNINTERRUPTIBLE)
        return !span->is_io_wait && range_ns(span->range) >= SHORTEST_FREEZE;
    Piece outside = {piece->thread, piece->range, *span, &(SliceLevel){.end = 0}};
    return span->state == STATE_SLEEPING && wait_cause(engine, &outside) != CAUSE_BINDER;
}

static void pass_gap(HangSearch *search, Range gap)
{
    for (Walk walk = walk_begin(search->engine, search->thread, gap, INT64_MAX, SLICE_NONE);
         walk_next(&walk);)
        if (is_idle(search->engine, &walk.piece))
            end_run(search, walk.piece.range);
}

// The looper starts each doFrame, so it runs inside a slice that has two. One is enough for a slice
// that never ended, which has then lost its end.
static bool holds_the_looper(Engine *engine, Thread *thread, size_t position, const Slice *slice)
{
    size_t frames = slice->range.end == SLICE_OPEN;
    for (size_t at = position + 1; at < thread->slices.count && frames < 2; at++) {
        Slice inner = thread_slice(engine->timeline, thread, at);
        if (inner.range.ts >= slice->range.end)
            break;
        frames += engine_marker(engine, inner.pattern) == MARKER_WINDOW;
    }
    return frames == 2;
}

static void search_thread(HangSearch *search, Thread *thread)
{
    Timeline *timeline = search->engine->timeline;
    int64_t ts = search->run_ts = timeline->bounds.ts;
    search->thread = thread;
    for (size_t at = 0; at < thread->slices.count; at++) {
        Slice slice = thread_slice(timeline, thread, at);
        Range range = range_clip(slice.range, (Range){ts, timeline->bounds.end});
        if (range_ns(range) <= 0 || holds_the_looper(search->engine, thread, at, &slice))
            continue;
        pass_gap(search, (Range){ts, range.ts});
        search->sliced =
            (Range){range_ns(search->sliced) > 0 ? search->sliced.ts : range.ts, range.end};
        ts = range.end;
    }
    pass_gap(search, (Range){ts, timeline->bounds.end});
    end_run(search, (Range){timeline->bounds.end, timeline->bounds.end});
}

// An app has a package, a package's name, or a main thread that draws or runs an activity.
static bool *find_apps(Timeline *timeline)
{
    bool *is_app = memory_zeroed(timeline->processes.count, sizeof(bool));
    for (size_t i = 0; i < timeline->processes.count; i++) {
        const Process *process = timeline->processes.items[i];
        is_app[i] =
            text_contains(text_from(text_from(process->name, text_find(process->name, ".")), 1),
                          ".") &&
            !text_contains(process->name, "/") && !text_contains(process->name, "@");
        is_app[i] |= process->package.size > 0 &&
                     text_equal(text_head(process->name, process->package.size), process->package);
    }
    for (size_t i = 0; i < timeline->landmarks.count; i++) {
        Landmark at = TRACK_AT(&timeline->pages, &timeline->landmarks, Landmark, i);
        const Thread *thread = timeline->threads.items[at.thread];
        if (thread_is_main(thread) && !android_is_compositor(thread->process))
            is_app[thread->process->number] = true;
    }
    return is_app;
}

// The ANR is of the last hang that began before it, unless that had been over for a timeout.
static void add_anr(HangSearch *search, Anr anr)
{
    Timeline *timeline = search->engine->timeline;
    Thread *thread = anr.process ? timeline_thread(timeline, anr.process->pid, anr.ts) : NULL;
    Hang *found = NULL;
    for (size_t i = 0; i < search->hangs.count; i++) {
        Hang *hang = &search->hangs.items[i];
        if (thread && hang->thread == thread && !hang->is_timeout && hang->range.ts < anr.ts &&
            hang->range.end > anr.ts - ANR_TIMEOUT &&
            (!found || range_ns(hang->range) > range_ns(found->range)))
            found = hang;
    }
    if (!found) {
        ARRAY_PUSH(&search->hangs,
                   (Hang){{MIN(MAX(anr.ts - ANR_TIMEOUT, timeline->bounds.ts), anr.ts), anr.ts},
                          thread,
                          .is_timeout = true});
        found = ARRAY_LAST(&search->hangs);
    }
    found->anr = found->is_anr ? found->anr : anr;
    found->is_anr = true;
}

static int by_start(const void *left, const void *right)
{
    const Hang *a = left;
    const Hang *b = right;
    return FIRST_ORDER(COMPARE(a->range.ts, b->range.ts),
                       COMPARE(a->thread ? a->thread->tid : 0, b->thread ? b->thread->tid : 0),
                       text_compare(a->anr.process_name, b->anr.process_name));
}

Hangs hangs_find(Engine *engine, const char *process, int64_t least_ns)
{
    Timeline *timeline = engine->timeline;
    HangSearch search = {engine, least_ns, .run_ts = 0};
    Selector selector = choice_of_processes(timeline, "process", process);
    Anrs anrs = anrs_find(timeline);
    bool *is_app = find_apps(timeline);
    for (size_t i = 0; i < anrs.count; i++)
        if (anrs.items[i].process)
            is_app[anrs.items[i].process->number] = true;
    size_t examined = 0;
    for (size_t i = 0; i < timeline->threads.count; i++) {
        Thread *thread = timeline->threads.items[i];
        if (!thread_is_main(thread) || !choice_has_process(&selector, thread->process) ||
            !(process || is_app[thread->process->number]))
            continue;
        examined += thread->slices.count + thread->states.count > 0;
        search_thread(&search, thread);
    }
    for (const Anr *anr = anrs.items; anr < ARRAY_END(&anrs); anr++)
        if (selector_matches(&selector, anr->process_name, SELECTOR_NO_ID) ||
            choice_has_process(&selector, anr->process))
            add_anr(&search, *anr);
    selector_require_match(&selector);
    if (examined == 0 && search.hangs.count == 0)
        fail("%s: the input has no slices or states of an app's main thread; record the atrace "
             "categories sched, am, view and gfx, with atrace_apps and linux.process_stats",
             timeline->source->name);
    ARRAY_SORT(&search.hangs, by_start);
    selector_free(&selector);
    free(is_app);
    free(anrs.items);
    return search.hangs;
}
