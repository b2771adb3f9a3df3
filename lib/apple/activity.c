#include "apple/activity.h"

// Hangs and hitches follow one another, so only a made-up table comes near this.
enum { MAX_OVERLAPPING_SPANS = 1000 };

// The time that one table shows for an activity.
typedef struct {
    int64_t ns[CAUSE_BOOKED_COUNT];
} Measured;

typedef struct {
    Activities *activities;
    AppleRecording *recording;
    Selector processes;
    Cursor row;
    Measured *sampled, *stated; // by activity
    int64_t period_ns;          // the least weight of a sample; ROW_NONE unless weights are times
} Join;

uint32_t activities_add(Activities *activities, AppleProcess process, int64_t tid, Text thread)
{
    ARRAY_PUSH(&activities->list, (ThreadActivity){process, tid, thread, .running = HOTSPOT_NONE,
                                                   .waiting = HOTSPOT_NONE});
    return (uint32_t)activities->list.count - 1;
}

void activities_add_span(Activities *activities, uint32_t activity, Range range)
{
    activities->list.items[activity].total_ns += range_ns(range);
    if (range_ns(range) > 0)
        ARRAY_PUSH(&activities->spans, (ActivitySpan){range, 0, activity});
}

static int earliest_first(const void *left, const void *right)
{
    const ActivitySpan *a = left;
    const ActivitySpan *b = right;
    return FIRST_ORDER(COMPARE(a->range.ts, b->range.ts), COMPARE(a->activity, b->activity));
}

static void index_spans(Activities *activities, const char *file)
{
    ARRAY_SORT(&activities->spans, earliest_first);
    ActivitySpan *spans = activities->spans.items;
    for (size_t i = 0; i < activities->spans.count; i++) {
        spans[i].latest_end = MAX(spans[i].range.end, i ? spans[i - 1].latest_end : 0);
        if (i >= MAX_OVERLAPPING_SPANS &&
            spans[i - MAX_OVERLAPPING_SPANS].latest_end > spans[i].range.ts)
            fail("%s: one row overlaps %d others, which is the limit; choose one process with -p",
                 file, MAX_OVERLAPPING_SPANS);
    }
}

// The first span that may end after `ts`.
static const ActivitySpan *first_span_after(const Activities *activities, int64_t ts)
{
    const ActivitySpan *first = activities->spans.items;
    for (size_t count = activities->spans.count; count > 0;) {
        size_t half = count / 2;
        bool is_over = first[half].latest_end <= ts;
        first += is_over ? half + 1 : 0;
        count = is_over ? count - half - 1 : half;
    }
    return first;
}

static bool is_main_thread(Text name)
{
    return text_is(name, "Main Thread") || text_is(name, "com.apple.main-thread");
}

// Whether the row is of the activity's thread, which it may be the first to identify.
static bool is_of(Join *join, ThreadActivity *activity)
{
    const Cursor *row = &join->row;
    int64_t tid = cursor_number(row, row->at.tid);
    if (activity->process.pid != ROW_NONE && activity->process.pid != row->process.pid)
        return false;
    if (activity->tid == tid && tid != ROW_NONE)
        return true;
    if (!is_main_thread(activity->thread) ||
        !is_main_thread(tsv_trimmed(row->table, row->at.thread)))
        return false;
    if (activity->tid != ROW_NONE && activity->process.pid != ROW_NONE)
        recording_fail_other_run(tsv_file_name(row->table), join->recording->file,
                                 "the main thread has another id");
    if (activity->process.pid == ROW_NONE) {
        if (!apple_is_chosen(&join->processes, row->process))
            return false;
        if (join->activities->app.pid != ROW_NONE && join->activities->app.pid != row->process.pid)
            fail("%s: this table names no process, and %s has several; name the app with -p",
                 join->recording->file, tsv_file_name(row->table));
        join->activities->app = row->process;
    }
    activity->tid = tid;
    return true;
}

static Cause cause_of_state(Text state)
{
    if (text_is_any_case(state, "Running"))
        return CAUSE_COMPUTE;
    if (text_lists("Runnable Preempted Interrupted", state))
        return CAUSE_CONTENTION;
    return state.size == 0 || text_lists("Unknown Terminated", state) ? CAUSE_UNKNOWN : CAUSE_SLEEP;
}

// No sum needs to pass the length of its activity.
static void add_time(Measured *measured, const ThreadActivity *activity, Cause cause, int64_t ns)
{
    measured->ns[cause] = MIN(measured->ns[cause] + ns, activity->total_ns);
}

static void read_samples(Join *join, Hotspots *hotspots)
{
    Activities *activities = join->activities;
    Cursor *row = &join->row;
    int state = cursor_column(row, "thread_state");
    int weight = cursor_require(row, "weight");
    int unit = cursor_column(row, "weight_unit");
    const ActivitySpan *end = ARRAY_END(&activities->spans);
    while (cursor_next(row)) {
        hotspots_learn(hotspots);
        int64_t amount = MAX(cursor_ns(row, weight), 0);
        if (amount > 0 && (join->period_ns == ROW_NONE || amount < join->period_ns) &&
            (unit == TSV_ABSENT || text_is(tsv_trimmed(row->table, unit), "ns")))
            join->period_ns = amount;
        for (const ActivitySpan *span = first_span_after(activities, row->ts);
             span < end && span->range.ts <= row->ts; span++) {
            ThreadActivity *activity = &activities->list.items[span->activity];
            if (row->ts >= span->range.end || !is_of(join, activity))
                continue;
            Text name = tsv_trimmed(row->table, state);
            Cause cause = name.size ? cause_of_state(name) : CAUSE_COMPUTE;
            add_time(&join->sampled[span->activity], activity, cause, amount);
            if (cause == CAUSE_COMPUTE || cause == CAUSE_SLEEP)
                hotspots_add(hotspots,
                             cause == CAUSE_COMPUTE ? &activity->running : &activity->waiting,
                             amount);
        }
    }
}

static void read_states(Join *join)
{
    Activities *activities = join->activities;
    Cursor *row = &join->row;
    int state = cursor_require(row, "state");
    const ActivitySpan *end = ARRAY_END(&activities->spans);
    while (cursor_next(row)) {
        Range range = {row->ts, row->ts + MAX(cursor_ns(row, row->at.dur), 0)};
        for (const ActivitySpan *span = first_span_after(activities, range.ts);
             span < end && span->range.ts < range.end; span++) {
            ThreadActivity *activity = &activities->list.items[span->activity];
            int64_t ns = range_overlap_ns(range, span->range);
            if (ns > 0 && is_of(join, activity))
                add_time(&join->stated[span->activity], activity,
                         cause_of_state(tsv_trimmed(row->table, state)), ns);
        }
    }
}

// Books each nanosecond once. States are exact, so they outrank samples where they show most of it.
static void settle(ThreadActivity *activity, const Measured *stated, const Measured *sampled,
                   int64_t period_ns)
{
    static const Cause causes[] = {CAUSE_COMPUTE, CAUSE_CONTENTION, CAUSE_SLEEP};
    int64_t stated_ns = 0;
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        stated_ns += stated->ns[causes[i]];
    bool is_from_samples = sampled && stated_ns * 2 < activity->total_ns;
    int64_t left_ns = activity->total_ns;
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        int64_t ns = (is_from_samples ? sampled : stated)->ns[causes[i]];
        left_ns -= activity->ns[causes[i]] = MIN(ns, left_ns);
    }
    // Less than the time between two samples shows no sleep.
    Cause rest = CAUSE_UNKNOWN;
    if (is_from_samples && left_ns >= period_ns)
        rest = CAUSE_SLEEP;
    else if (is_from_samples && activity->ns[CAUSE_COMPUTE] > 0)
        rest = CAUSE_COMPUTE;
    activity->ns[rest] += left_ns;
    activity->lacks_data = !is_from_samples && activity_is_unknown(activity);
}

// A thread without samples did not run, but only if the profile follows its process.
static bool is_profiled(const Join *join, const ProcessList *profiled,
                        const ThreadActivity *activity)
{
    return join->period_ns != ROW_NONE &&
           map_get(&profiled->positions, (uint64_t)activity->process.pid) != MAP_ABSENT;
}

void activities_measure(Activities *activities, AppleRecording *recording, const char *process)
{
    size_t count = activities->list.count;
    Join join = {activities,
                 recording,
                 selector_make("process", process),
                 recording_read(recording, INSTRUMENTS_PROFILE),
                 memory_zeroed(count, sizeof(Measured)),
                 memory_zeroed(count, sizeof(Measured)),
                 ROW_NONE};
    activities->app = APPLE_NO_PROCESS;
    index_spans(activities, recording->file);
    const ProcessList *profiled = join.row.processes;
    Hotspots hotspots = hotspots_open(&join.row);
    read_samples(&join, &hotspots);
    hotspots_finish(&hotspots, recording);
    join.row = recording_read(recording, INSTRUMENTS_STATES);
    read_states(&join);
    for (size_t i = 0; i < count; i++) {
        ThreadActivity *activity = &activities->list.items[i];
        if (activity->process.pid == ROW_NONE && activities->app.pid != ROW_NONE)
            activity->process = activities->app;
        settle(activity, &join.stated[i],
               is_profiled(&join, profiled, activity) ? &join.sampled[i] : NULL, join.period_ns);
    }
    recording_end_choice(recording, &join.processes);
    free(join.sampled);
    free(join.stated);
}

void activities_warn_of_unknown(const Activities *activities)
{
    bool has_unknown = false;
    for (size_t i = 0; i < activities->list.count; i++)
        has_unknown |= activities->list.items[i].lacks_data;
    if (has_unknown)
        warning("a cause is unknown where no table shows whether the thread ran; give the run's "
                "time-profile as well, which the template Time Profiler records");
}

void activities_free(Activities *activities)
{
    free(activities->list.items);
    free(activities->spans.items);
}
