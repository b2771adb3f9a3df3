#include "jank/history.h"

#include "jank/markers.h"

enum { FEWEST_RECORDS_TO_FORGET = 1 << 16 };

JankThread *jank_history_new_thread(JankHistory *history, int32_t tid)
{
    JankThread *thread = NEW(JankThread);
    thread->tid = tid;
    thread->name = TEXT("");
    map_put(&history->thread_of_tid, (uint32_t)tid, (uint32_t)history->threads.count);
    ARRAY_PUSH(&history->threads, thread);
    return thread;
}

Text jank_history_keep_name(JankHistory *history, Text name)
{
    return intern_text(&history->names, intern_add(&history->names, name));
}

JankProcess *jank_history_process(JankHistory *history, int32_t pid, Text name)
{
    uint32_t number = map_number(&history->process_of_pid, (uint32_t)pid);
    if (number == history->processes.count) {
        ARRAY_PUSH(&history->processes, NEW(JankProcess));
        **ARRAY_LAST(&history->processes) =
            (JankProcess){.pid = pid, .number = number, .name = TEXT("")};
    }
    JankProcess *process = history->processes.items[number];
    if (name.size > 0 && !text_equal(name, process->name))
        process->name = jank_history_keep_name(history, name);
    return process;
}

void jank_history_name_thread(JankHistory *history, JankThread *thread, JankProcess *process,
                              Text name)
{
    bool was_listed = thread->is_render_thread && thread->process;
    if (process && process != thread->process) {
        thread->process = process;
        was_listed = false;
    }
    if (name.size > 0)
        thread->name = jank_history_keep_name(history, name);
    thread->is_render_thread = jank_is_render_thread(thread->name);
    if (thread->is_render_thread && thread->process && !was_listed)
        ARRAY_PUSH(&thread->process->render_threads, thread);
}

size_t jank_count_until(const void *records, size_t count, size_t size, int64_t ts)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        int64_t middle_ts;
        memcpy(&middle_ts, (const char *)records + middle * size, sizeof middle_ts);
        if (middle_ts <= ts)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

int64_t jank_value_at(const JankPoints *points, int64_t ts)
{
    size_t count = JANK_COUNT_UNTIL(points, ts);
    return count ? points->items[count - 1].value : 0;
}

JankSpan jank_span_at(const JankThread *thread, int64_t ts)
{
    size_t next = JANK_COUNT_UNTIL(&thread->spans, ts);
    int64_t next_ts = next < thread->spans.count ? thread->spans.items[next].ts : INT64_MAX;
    JankSpan span = next ? thread->spans.items[next - 1] : (JankSpan){.end = -1};
    if (span.end <= ts)
        return (JankSpan){.ts = span.end, .end = next_ts, .state = JANK_STATE_UNRECORDED};
    span.end = MIN(span.end, next_ts);
    return span;
}

int32_t jank_waker(const JankThread *thread, JankSpan wait)
{
    size_t next = JANK_COUNT_UNTIL(&thread->spans, wait.end - 1);
    if (next == thread->spans.count)
        return JANK_NO_ID;
    const JankSpan *woken = &thread->spans.items[next];
    return woken->ts == wait.end && woken->state == JANK_STATE_RUNNABLE ? woken->detail
                                                                        : JANK_NO_ID;
}

// Returns the items without their first `dropped`. A track that has gone quiet gives its room back.
static void *drop_front(void *items, size_t *count, size_t *capacity, size_t size, size_t dropped)
{
    if (dropped == 0)
        return items;
    size_t peak = *count;
    *count -= dropped;
    memmove(items, (char *)items + dropped * size, *count * size);
    if (*capacity <= 4 * peak && *count > 1)
        return items;
    *capacity = 2 * *count + 1;
    return memory_resize(items, *capacity, size);
}

#define DROP_FRONT(track, dropped)                                                                 \
    ((track)->items = drop_front((track)->items, &(track)->count, &(track)->capacity,              \
                                 ARRAY_ITEM_SIZE(track), dropped),                                 \
     (track)->count)

// The record in force at the horizon stays, and so does the one before it: a wait for a CPU is
// traced back to the turn that was cut short.
static size_t all_but_two(size_t count)
{
    return count > 2 ? count - 2 : 0;
}

#define KEEP_FROM(track, ts) DROP_FRONT(track, all_but_two(JANK_COUNT_UNTIL(track, ts)))

static size_t forget_slices(JankThread *thread, int64_t horizon_ts)
{
    size_t kept = 0;
    size_t text_size = 0;
    for (size_t i = jank_first_slice(thread, horizon_ts); i < thread->slices.count; i++) {
        JankSlice slice = thread->slices.items[i];
        if (slice.end <= horizon_ts)
            continue;
        if (slice.name_size > 0)
            memmove(thread->texts.data + text_size, thread->texts.data + slice.name_at,
                    slice.name_size);
        slice.name_at = text_size;
        text_size += slice.name_size;
        thread->slices.items[kept++] = slice;
    }
    thread->slices.count = kept;
    thread->texts.size = text_size;
    if (kept == 0) {
        free(thread->slices.items);
        thread->slices.items = NULL;
        thread->slices.capacity = 0;
        buffer_free(&thread->texts);
    }
    return kept;
}

void jank_history_forget(JankHistory *history, int64_t horizon_ts)
{
    if (history->records <
        2 * history->records_kept + history->threads.count + FEWEST_RECORDS_TO_FORGET)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < history->threads.count; i++) {
        JankThread *thread = history->threads.items[i];
        kept += KEEP_FROM(&thread->spans, horizon_ts);
        kept += KEEP_FROM(&thread->samples, horizon_ts);
        kept += forget_slices(thread, horizon_ts);
    }
    for (size_t i = 0; i < history->cpus.count; i++) {
        JankCpu *cpu = &history->cpus.items[i];
        kept += KEEP_FROM(&cpu->turns, horizon_ts);
        kept += KEEP_FROM(&cpu->khz, horizon_ts);
        kept += KEEP_FROM(&cpu->cap_khz, horizon_ts);
    }
    history->records = history->records_kept = kept;
}

void jank_history_free(JankHistory *history)
{
    for (size_t i = 0; i < history->threads.count; i++) {
        JankThread *thread = history->threads.items[i];
        free(thread->spans.items);
        free(thread->slices.items);
        free(thread->samples.items);
        buffer_free(&thread->texts);
        free(thread);
    }
    for (size_t i = 0; i < history->processes.count; i++) {
        free(history->processes.items[i]->render_threads.items);
        free(history->processes.items[i]);
    }
    for (size_t i = 0; i < history->cpus.count; i++) {
        free(history->cpus.items[i].turns.items);
        free(history->cpus.items[i].khz.items);
        free(history->cpus.items[i].cap_khz.items);
    }
    free(history->threads.items);
    free(history->processes.items);
    free(history->cpus.items);
    map_free(&history->thread_of_tid);
    map_free(&history->process_of_pid);
    intern_free(&history->names);
}
