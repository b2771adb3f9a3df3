#include "timeline/states.h"

// A thread that fell asleep this lately may still have been the waker.
#define WAKER_SLACK_NS (NS_PER_MS / 2)

_Static_assert((int)STATE_NO_DETAIL == TIMELINE_NO_ID, "a detail may be the id of a CPU or thread");

static inline int32_t id_of(int64_t id)
{
    return id >= 0 && id <= INT32_MAX ? (int32_t)id : TIMELINE_NO_ID;
}

// Returns whether the thread has died.
static inline bool fill_off_cpu(StateRecord *record, const Row *row)
{
    Text letters = row->state.state;
    char first = (char)(letters.size > 0 ? letters.data[0] : 0);
    ThreadState state = state_of_letter(first);
    bool has_died = state == STATE_UNRECORDED && first;
    int32_t detail = STATE_NO_DETAIL;
    Flag flag = FLAG_NO;
    if (state == STATE_RUNNABLE) {
        detail = id_of(row->state.waker);
        flag = row->state.irq;
    } else if (state == STATE_UNINTERRUPTIBLE) {
        detail = (int32_t)row->state.blocked_on;
        flag = row->state.io_wait;
    } else if (has_died && row->dur >= 0) {
        state = STATE_SLEEPING;
    }
    *record = (StateRecord){row->ts, detail, {first}, state & 7U, flag == FLAG_YES};
    for (size_t i = 1; i < MIN(letters.size, sizeof record->letters); i++)
        record->letters[i] = letters.data[i];
    return has_died;
}

// The thread's last state does not end where the next starts.
static __attribute__((noinline)) void mark_gap(PageStore *pages, Thread *thread, int64_t ts)
{
    // Only a thread's last row is open because the trace ended. Any other lost its end.
    if (thread->states_end == INT64_MAX)
        TRACK_AT(pages, &thread->states, StateRecord, thread->states.count - 1).state =
            STATE_UNRECORDED;
    else if (thread->states_end < ts && thread->states.count > 0)
        *TRACK_ADD(pages, &thread->states, StateRecord) = (StateRecord){.ts = thread->states_end};
}

void states_add(Timeline *timeline, Thread *thread, const Row *row)
{
    if (__builtin_expect(thread->states_end != row->ts, 0))
        mark_gap(&timeline->pages, thread, row->ts);
    int64_t end = row_range(row, row->ts).end;
    timeline->states.end = MAX(timeline->states.end, end);
    timeline->has_io_waits |= row->state.io_wait != FLAG_UNKNOWN;
    timeline->has_wakers |= row->state.waker != ROW_NONE;
    StateRecord *record = TRACK_ADD(&timeline->pages, &thread->states, StateRecord);
    bool has_died = false;
    if (row_is_running(row))
        *record = (StateRecord){row->ts, id_of(row->state.cpu), .state = STATE_RUNNING};
    else
        has_died = fill_off_cpu(record, row);
    thread->has_ended = has_died;
    thread->states_end = row->dur >= 0 || has_died ? end : INT64_MAX;
}

void states_adopt(Thread *thread, const Row *row, Track *track)
{
    thread->states = *track;
    thread->states_end = row_range(row, INT64_MAX).end;
    *track = (Track){0};
}

Span states_at(Timeline *timeline, Thread *thread, int64_t ts)
{
    PageStore *pages = &timeline->pages;
    size_t next = TRACK_COUNT_UNTIL(pages, &thread->states, StateRecord, ts);
    // The time before the first state must hold `ts`, or a search backwards would never end.
    StateRecord record = next ? TRACK_AT(pages, &thread->states, StateRecord, next - 1)
                              : (StateRecord){.ts = ts < -1 ? -RANGE_MAX_NS : -1};
    // A last state that is open lasted to the end, unless the event that ended it may be lost.
    int64_t last_end = thread->states_end < INT64_MAX ? thread->states_end
                       : timeline->has_loss           ? record.ts
                                                      : timeline->states.end;
    StateRecord after = {.ts = next ? last_end : INT64_MAX};
    if (next < thread->states.count) {
        after = TRACK_AT(pages, &thread->states, StateRecord, next);
    } else if (next && ts >= last_end) {
        record = (StateRecord){.ts = last_end};
        after.ts = INT64_MAX;
    }
    Span span = {{record.ts, after.ts},
                 record.state,
                 TIMELINE_NO_ID,
                 TIMELINE_NO_ID,
                 .ends_in_a_run = after.state == STATE_RUNNING};
    memcpy(span.letters, record.letters, sizeof record.letters);
    if (after.state == STATE_RUNNABLE)
        span.waker = after.is_flagged ? 0 : after.detail;
    if (span.state == STATE_RUNNING) {
        span.cpu = record.detail;
    } else if (span.state == STATE_RUNNABLE) {
        span.is_woken = states_is_woken(record);
        span.is_irq = record.is_flagged;
    } else if (span.state == STATE_UNINTERRUPTIBLE) {
        span.function = (Name)record.detail;
        span.is_io_wait = record.is_flagged;
    }
    return span;
}

void states_sum(Timeline *timeline, Thread *thread, Range range, int64_t ns[STATE_COUNT])
{
    PageStore *pages = &timeline->pages;
    int64_t ts = range.ts;
    // Each record but the last ends where the next starts.
    size_t next = ts < range.end ? TRACK_COUNT_UNTIL(pages, &thread->states, StateRecord, ts) : 0;
    for (; next > 0 && next < thread->states.count && ts < range.end; next++) {
        int64_t end = MIN(TRACK_AT(pages, &thread->states, StateRecord, next).ts, range.end);
        ns[TRACK_AT(pages, &thread->states, StateRecord, next - 1).state] += end - ts;
        thread->states.hint = (uint32_t)next;
        ts = end;
    }
    while (ts < range.end) {
        Span span = states_at(timeline, thread, ts);
        ns[span.state] += MIN(span.range.end, range.end) - ts;
        ts = span.range.end;
    }
}

int64_t states_next_wait_ts(Timeline *timeline, Thread *thread, int64_t ts, const IdMap *wakers)
{
    PageStore *pages = &timeline->pages;
    size_t next = TRACK_COUNT_UNTIL(pages, &thread->states, StateRecord, ts);
    if (next == 0)
        return ts;
    StateRecord record = TRACK_AT(pages, &thread->states, StateRecord, next - 1);
    for (; next < thread->states.count; next++) {
        StateRecord after = TRACK_AT(pages, &thread->states, StateRecord, next);
        // The states alternate in no order that a branch could predict.
        uint32_t waker = after.state == STATE_RUNNABLE ? (uint32_t)MAX(after.detail, 0) : 0;
        if ((id_map_get(wakers, waker) != MAP_ABSENT) |
            ((record.state == STATE_UNINTERRUPTIBLE) & record.is_flagged))
            break;
        record = after;
        ts = record.ts;
    }
    thread->states.hint = (uint32_t)next;
    return ts;
}

bool states_was_woken_by(Timeline *timeline, const Span *sleep, Thread *other)
{
    if (sleep->waker != TIMELINE_NO_ID)
        return sleep->waker == other->tid;
    Span last = states_at(timeline, other, sleep->range.end - 1);
    return states_is_awake(last.state) ||
           (last.state == STATE_SLEEPING &&
            last.range.ts > MAX(sleep->range.ts, sleep->range.end - WAKER_SLACK_NS));
}

void states_of_cpu(Timeline *timeline, int32_t cpu, Range range,
                   void (*take)(void *context, Thread *thread, int64_t ns), void *context)
{
    Track *turns = &timeline->cpus.items[cpu].turns;
    size_t started = TRACK_COUNT_UNTIL(&timeline->pages, turns, CpuTurn, range.ts);
    for (size_t i = started - (started > 0); i < turns->count; i++) {
        CpuTurn turn = TRACK_AT(&timeline->pages, turns, CpuTurn, i);
        if (turn.ts >= range.end)
            break;
        Thread *thread = timeline->threads.items[timeline->thread_of_track.count
                                                     ? timeline->thread_of_track.items[turn.thread]
                                                     : turn.thread];
        Span held = turn.dur == UINT32_MAX ? states_at(timeline, thread, turn.ts)
                                           : (Span){{turn.ts, turn.ts + turn.dur}, .cpu = cpu};
        if (held.cpu != cpu || range_overlap_ns(held.range, range) == 0)
            continue;
        take(context, thread, range_overlap_ns(held.range, range));
        range.ts = held.range.end; // the turns of a damaged trace may overlap
    }
}

static void add_ns(void *context, Thread *thread, int64_t ns)
{
    (void)thread;
    *(int64_t *)context += ns;
}

bool states_was_woken_early(Timeline *timeline, Thread *thread, const Span *sleep)
{
    enum { MOST_IDLE_PART = 10 };
    if (!timeline->has_wakers || !sleep->ends_in_a_run ||
        (sleep->state != STATE_SLEEPING && sleep->state != STATE_UNINTERRUPTIBLE))
        return false;
    int32_t cpu = states_at(timeline, thread, sleep->range.end).cpu;
    int64_t busy_ns = 0;
    if (cpu >= 0)
        states_of_cpu(timeline, cpu, sleep->range, add_ns, &busy_ns);
    return range_ns(sleep->range) - busy_ns <= range_ns(sleep->range) / MOST_IDLE_PART;
}
