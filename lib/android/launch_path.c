#include "android/launch_path.h"

#include "blame/waker_path.h"
#include "timeline/slices.h"
#include "timeline/states.h"

Thread *launch_main_thread(Timeline *timeline, const Launch *launch)
{
    int64_t ts = MIN(MIN(launch->initial_ts, launch->range.end), timeline->bounds.end);
    return launch->process ? timeline_thread(timeline, launch->process->pid, ts) : NULL;
}

// The position of the first slice in the range that has one of these names, or SLICE_NONE.
static uint32_t first_named(Timeline *timeline, Thread *thread, Range range, const char *names)
{
    for (size_t at = thread_slice_from(timeline, thread, range.ts); at < thread->slices.count;
         at++) {
        Slice slice = thread_slice(timeline, thread, at);
        if (slice.range.ts >= range.end)
            break;
        if (!names || text_lists(names, timeline_text(timeline, slice.pattern)))
            return (uint32_t)at;
    }
    return SLICE_NONE;
}

// A new process starts as it is forked, and one from zygote's pool as it is woken.
static int64_t process_start_ts(Timeline *timeline, Thread *thread, Range range)
{
    uint32_t first = first_named(timeline, thread, range, NULL);
    int64_t end = first == SLICE_NONE ? range.end : thread_slice(timeline, thread, first).range.ts;
    for (int64_t ts = range.ts; ts < end;) {
        Span span = states_at(timeline, thread, ts);
        if (states_is_awake(span.state))
            return ts;
        ts = span.range.end;
    }
    return end;
}

// With the slices around it that began in the range.
static int64_t activity_start_ts(Timeline *timeline, Thread *thread, Range range)
{
    int64_t ts = range.end;
    for (uint32_t at =
             first_named(timeline, thread, range,
                         "activityStart activityRestart activityResume activityNewIntent");
         at != SLICE_NONE;) {
        Slice slice = thread_slice(timeline, thread, at);
        ts = slice.range.ts >= range.ts && slice.range.end != SLICE_OPEN ? slice.range.ts : ts;
        at = slice.parent;
    }
    return ts;
}

static void extend(Window *window, int phase, Thread *thread, int64_t end)
{
    Range range = {window->range.end, MAX(end, window->range.end)};
    ARRAY_PUSH(&window->path, (Segment){phase, phase == START_FRAME ? START_RENDER : phase, thread,
                                        range, false, 0});
    window->range.end = range.end;
}

void launch_path_find(Window *window, Timeline *timeline, const Launch *launch,
                      bool to_full_display)
{
    const Frame *frame = &launch->initial_frame;
    Thread *thread = launch_main_thread(timeline, launch);
    thread = thread ? thread : frame->ui_thread;
    Range range = {MAX(launch->range.ts, 0), frame->ui.ts};
    uint32_t at = first_named(timeline, thread, range, "bindApplication");
    Range bind =
        at == SLICE_NONE ? range : range_clip(thread_slice(timeline, thread, at).range, range);
    int64_t start_ts = at != SLICE_NONE
                           ? process_start_ts(timeline, thread, (Range){range.ts, bind.ts})
                           : activity_start_ts(timeline, thread, range);
    *window = (Window){.range = {range.ts, MAX(start_ts, range.ts)},
                       .path = {window->path.items, 0, window->path.capacity},
                       .owner = frame->ui_thread,
                       .renderer = frame->render_thread,
                       .gpu_waiter = frame->gpu_waiter,
                       .open_ts = range.ts};
    // The thread was woken for the launch, and may then have waited for a CPU.
    waker_path_add(window, timeline,
                   (WakerSearch){thread, window->range, START_SYSTEM, START_SYSTEM, false});
    if (at != SLICE_NONE) {
        extend(window, START_PROCESS, thread, bind.ts);
        extend(window, START_APPLICATION, thread, bind.end);
    }
    extend(window, START_ACTIVITY, thread, frame->ui.ts);
    extend(window, START_FRAME, frame->ui_thread, MIN(frame->first_draw.ts, launch->initial_ts));
    extend(window, START_RENDER, frame->render_thread, launch->initial_ts);
    if (to_full_display) {
        extend(window, START_CONTENT, launch->full_frame.ui_thread,
               launch->full_frame.first_draw.ts);
        extend(window, START_CONTENT, launch->full_frame.render_thread, launch->full_ts);
    }
}
