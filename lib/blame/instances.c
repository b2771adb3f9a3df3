#include "blame/instances.h"

#include <inttypes.h>

#include "timeline/choice.h"
#include "timeline/in_order.h"
#include "timeline/slice_choice.h"

typedef struct {
    Thread *worker; // whose time explains the slices; NULL if they are not chosen
    uint32_t next;
} InstanceCursor;

typedef struct {
    Engine *engine;
    InstanceHandler handler;
    void *context;
    Range range;
    SliceChoice slices;
    InstanceCursor *cursors; // by thread
    Window window;
    bool takes_open;
    size_t taken, open;
} InstanceSearch;

static int64_t advance(void *context, Thread *thread)
{
    InstanceSearch *search = context;
    InstanceCursor *cursor = &search->cursors[thread->number];
    for (; cursor->worker && cursor->next < thread->slices.count; cursor->next++) {
        Slice slice = thread_slice(search->engine->timeline, thread, cursor->next);
        if (!slice_choice_has(&search->slices, &slice) || slice.range.ts < search->range.ts ||
            slice.range.ts >= search->range.end)
            continue;
        if (slice.range.end != SLICE_OPEN || search->takes_open)
            return slice.range.ts;
        search->open++;
    }
    return INT64_MAX;
}

static void take(void *context, Thread *thread)
{
    InstanceSearch *search = context;
    Timeline *timeline = search->engine->timeline;
    InstanceCursor *cursor = &search->cursors[thread->number];
    Slice slice = thread_slice(timeline, thread, cursor->next);
    Range range = {slice.range.ts, slice.range.end == SLICE_OPEN
                                       ? MAX(timeline->bounds.end, slice.range.ts)
                                       : slice.range.end};
    window_of_thread(&search->window, cursor->worker, range);
    search->window.open_ts = range.ts;
    // The time of a marker, such as a binder call, is its caller's.
    if (!thread->is_track && engine_marker(search->engine, slice.pattern) < MARKER_DETAIL)
        search->window.first_slice = cursor->next;
    search->handler(search->context, &(Instance){&search->window, slice.pattern});
    search->taken++;
    cursor->next = (uint32_t)MAX(
        cursor->next + 1, thread->is_track ? 0 : thread_slice_from(timeline, thread, range.end));
}

// A slice on a track of its own is explained by its thread or, with none, by the first that -t
// chooses of its process, or else by the main one.
static Thread *worker_of(Timeline *timeline, ThreadChoice *threads, Thread *thread)
{
    if (!thread->is_track || thread->tid > 0) {
        Thread *own = thread->is_track ? timeline_thread(timeline, thread->tid, INT64_MAX) : NULL;
        return !choice_has_thread(threads, thread) ? NULL : own ? own : thread;
    }
    if (!choice_has_process(&threads->processes, thread->process))
        return NULL;
    for (size_t i = 0; thread->process && i < thread->process->threads.count; i++) {
        Thread *other = thread->process->threads.items[i];
        if (!other->is_track &&
            (threads->threads.pattern ? choice_has_thread(threads, other) : thread_is_main(other)))
            return other;
    }
    return threads->threads.pattern ? NULL : thread;
}

static void find_slices(InstanceSearch *search, InstanceChoice choice, bool is_first)
{
    Timeline *timeline = search->engine->timeline;
    if (timeline->patterns.count == 0)
        fail("the input has no slices; record atrace categories and atrace_apps, or give a range: "
             "-t THREAD --from T --to T");
    search->cursors = memory_zeroed(timeline->threads.count, sizeof(InstanceCursor));
    ThreadChoice threads = choice_make(timeline, choice.process, choice.thread);
    for (size_t i = 0; i < timeline->threads.count; i++)
        search->cursors[i].worker = worker_of(timeline, &threads, timeline->threads.items[i]);
    choice_finish(&threads);
    search->slices = slice_choice_make(timeline, choice.slice);
    in_order_take(timeline, (ThreadItems){advance, take, search});
    search->takes_open = search->taken == 0;
    for (size_t i = 0; search->takes_open && i < timeline->threads.count; i++)
        search->cursors[i].next = 0;
    if (search->takes_open)
        in_order_take(timeline, (ThreadItems){advance, take, search});
    slice_choice_finish(&search->slices);
    free(search->cursors);
    if (search->taken == 0)
        fail("no instance of '%s' begins in that range; widen --from and --to", choice.slice);
    if (is_first && search->takes_open)
        warning(
            "no instance of '%s' ended, so each counts to the end of the trace; record for longer",
            choice.slice);
    else if (is_first && search->open > 0)
        warning("instances of '%s' that never ended are left out (%zu of them)", choice.slice,
                search->open);
}

static void find_ranges(InstanceSearch *search, InstanceChoice choice)
{
    Timeline *timeline = search->engine->timeline;
    Range range = range_clip(search->range, timeline->bounds);
    if (range_ns(range) <= 0)
        fail("the range holds no time of the trace; give a --to after --from");
    Buffer *text = &search->engine->text;
    text->size = 0;
    buffer_printf(text, "@%" PRId64 "..@%" PRId64, range.ts, range.end);
    Name name = timeline_name(timeline, buffer_text(text));
    ThreadChoice threads = choice_make(timeline, choice.process, choice.thread);
    for (size_t i = 0; i < timeline->threads.count; i++) {
        Thread *thread = timeline->threads.items[i];
        if (thread->is_track || !choice_has_thread(&threads, thread))
            continue;
        window_of_thread(&search->window, thread, range);
        search->handler(search->context, &(Instance){&search->window, name});
    }
    choice_finish(&threads);
}

void instances_find(Engine *engine, InstanceChoice choice, bool is_first, InstanceHandler handler,
                    void *context)
{
    const Timeline *timeline = engine->timeline;
    // A table that pftrace2tsv cut still counts from the start of its trace.
    Range trace = {MIN(source_origin_ts(timeline->source), timeline->bounds.ts),
                   timeline->bounds.end};
    InstanceSearch search = {engine, handler, context,
                             .range = range_option_resolve(
                                 choice.range, trace.ts == ROW_NONE ? timeline->bounds : trace)};
    if (choice.slice)
        find_slices(&search, choice, is_first);
    else
        find_ranges(&search, choice);
    free(search.window.path.items);
}
