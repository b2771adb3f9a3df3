#include "blame/waker_path.h"

// A slice that never ended has most likely lost its end.
static bool is_outside_slices(Timeline *timeline, Thread *thread, int64_t ts)
{
    uint32_t at = thread_slice_at(timeline, thread, ts);
    return at == SLICE_NONE || thread_slice(timeline, thread, at).range.end == SLICE_OPEN;
}

static void prepend(Window *window, size_t first, Segment segment)
{
    if (window->path.count > first && ARRAY_LAST(&window->path)->thread == segment.thread)
        ARRAY_LAST(&window->path)->range.ts = segment.range.ts;
    else
        ARRAY_PUSH(&window->path, segment);
}

int64_t waker_path_add(Window *window, Timeline *timeline, WakerSearch search)
{
    size_t first = window->path.count;
    int64_t work_ts = search.range.end;
    int64_t most_ns = 0;
    int64_t net_ns = 0;
    Thread *thread = search.thread;
    for (int64_t ts = search.range.end; ts > search.range.ts;) {
        Span span = states_at(timeline, thread, ts - 1);
        // The time before a thread's first state ends with the thread that started it.
        bool is_idle = !states_is_awake(span.state) && is_outside_slices(timeline, thread, ts - 1);
        Thread *waker =
            is_idle && span.range.end == ts ? timeline_thread(timeline, span.waker, ts) : NULL;
        if (waker && (!search.stays_in_process || waker->process == thread->process) &&
            states_at(timeline, waker, ts - 1).state == STATE_RUNNING) {
            thread = waker;
            continue;
        }
        Range part = {MAX(span.range.ts, search.range.ts), ts};
        net_ns += is_idle ? -range_ns(part) : range_ns(part);
        if (net_ns > most_ns) {
            most_ns = net_ns;
            work_ts = part.ts;
        }
        int phase = thread == search.thread ? search.phase : search.other_phase;
        prepend(window, first, (Segment){.phase = phase, .thread = thread, .range = part});
        ts = part.ts;
    }
    for (size_t low = first, high = window->path.count; low + 1 < high; low++, high--) {
        Segment segment = window->path.items[low];
        window->path.items[low] = window->path.items[high - 1];
        window->path.items[high - 1] = segment;
    }
    return work_ts;
}
