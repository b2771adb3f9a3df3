#include "timeline/slicesum.h"

#include "base/stats.h"
#include "timeline/choice.h"
#include "timeline/slice_choice.h"
#include "timeline/states.h"
#include "tsv/writer.h"

#define UNCOUNTED UINT32_MAX

static const double percents[] = {50, 90, 100};

typedef struct {
    struct {
        Name process, thread, slice;
    } key;
    uint32_t number;
    Track durations; // of int64_t, in no order; until the percentiles are known
    size_t count;
    int64_t percentile_ns[COUNT_OF(percents)];
    int64_t total_ns, self_ns, state_ns[STATE_COUNT];
} SliceSum;

// A slice that the sweep is in.
typedef struct {
    int64_t end;
    uint32_t position, sum; // the second may be UNCOUNTED
} SweptSlice;

typedef struct {
    Timeline *timeline;
    SliceChoice slices;
    bool is_exact;
    PageStore pages;
    KEYED(SliceSum) sums;
    size_t closed; // how many of them have their percentiles
    size_t unended;
    // The sweep over one thread: its time in each state up to `ts`, within counted slices.
    Thread *thread;
    int64_t ts, state_ns[STATE_COUNT];
    size_t counted;
    ARRAY(SweptSlice) open;
} Slicesum;

// A slice's time in each state is the sweep's at its end, less that at its start.
static void cross(Slicesum *table, int64_t ts, uint32_t sum, int sign)
{
    if (sum == UNCOUNTED || table->thread->is_track)
        return;
    if (table->counted > 0)
        states_sum(table->timeline, table->thread, (Range){table->ts, ts}, table->state_ns);
    else
        memset(table->state_ns, 0, sizeof table->state_ns);
    table->ts = ts;
    table->counted -= (size_t)sign;
    for (int state = 0; state < STATE_COUNT; state++)
        table->sums.items[sum].state_ns[state] += sign * table->state_ns[state];
}

static void leave_until(Slicesum *table, uint32_t parent)
{
    while (table->open.count > 0 && ARRAY_LAST(&table->open)->position != parent) {
        SweptSlice left = table->open.items[--table->open.count];
        cross(table, left.end, left.sum, 1);
    }
}

static uint32_t count_slice(Slicesum *table, SliceSum *first, const Slice *slice)
{
    if (!slice_choice_has(&table->slices, slice))
        return UNCOUNTED;
    table->unended += slice->range.end == SLICE_OPEN;
    if (slice->range.end == SLICE_OPEN)
        return UNCOUNTED;
    first->key.slice =
        table->is_exact ? timeline_name(table->timeline, thread_slice_name(table->timeline, slice))
                        : slice->pattern;
    first->number = (uint32_t)table->sums.count;
    SliceSum *sum = KEYED_AT(&table->sums, first);
    int64_t ns = range_ns(slice->range);
    *TRACK_ADD(&table->pages, &sum->durations, int64_t) = ns;
    if (__builtin_add_overflow(sum->total_ns, ns, &sum->total_ns) || sum->total_ns > RANGE_MAX_NS)
        fail("the slices of one name last longer than the limit of 73 years; check their dur");
    sum->self_ns += ns;
    return sum->number;
}

static void sweep(Slicesum *table, Thread *thread)
{
    Timeline *timeline = table->timeline;
    SliceSum first = {.key = {timeline_name(timeline, thread_process_name(thread)),
                              timeline_name(timeline, thread->name), 0}};
    table->thread = thread;
    for (uint32_t at = 0; at < thread->slices.count; at++) {
        Slice slice = thread_slice(timeline, thread, at);
        leave_until(table, slice.parent);
        SweptSlice outer =
            table->open.count ? *ARRAY_LAST(&table->open) : (SweptSlice){INT64_MAX, 0, UNCOUNTED};
        SweptSlice entered = {MIN(slice.range.end, outer.end), at,
                              count_slice(table, &first, &slice)};
        if (outer.sum != UNCOUNTED && slice.range.end != SLICE_OPEN)
            table->sums.items[outer.sum].self_ns -= MAX(entered.end - slice.range.ts, 0);
        cross(table, slice.range.ts, entered.sum, -1);
        ARRAY_PUSH(&table->open, entered);
    }
    leave_until(table, SLICE_NONE);
}

// No more slices come for the sums so far.
static void close_sums(Slicesum *table)
{
    Samples ns = {0};
    for (; table->closed < table->sums.count; table->closed++) {
        SliceSum *sum = &table->sums.items[table->closed];
        sum->count = sum->durations.count;
        ns.count = 0;
        for (size_t i = 0; i < sum->count; i++)
            ARRAY_PUSH(&ns, (double)TRACK_AT(&table->pages, &sum->durations, int64_t, i));
        track_free(&sum->durations);
        stats_sort(ns.items, ns.count);
        for (size_t i = 0; i < COUNT_OF(percents); i++)
            sum->percentile_ns[i] = llround(stats_percentile(ns.items, ns.count, percents[i]));
    }
    free(ns.items);
    track_empty_store(&table->pages);
}

static int compare_names(const Thread *a, const Thread *b)
{
    return FIRST_ORDER(text_compare(thread_process_name(a), thread_process_name(b)),
                       text_compare(a->name, b->name));
}

static int by_names(const void *left, const void *right)
{
    const Thread *a = *(Thread *const *)left;
    const Thread *b = *(Thread *const *)right;
    return FIRST_ORDER(compare_names(a, b), COMPARE(a->number, b->number));
}

// Threads of one name share their sums and go together, so that only their durations are kept.
static void sweep_all(Slicesum *table, const bool *is_chosen)
{
    const Timeline *timeline = table->timeline;
    ARRAY(Thread *) threads = {0};
    for (size_t i = 0; i < timeline->threads.count; i++)
        if (is_chosen[i] && timeline->threads.items[i]->slices.count > 0)
            ARRAY_PUSH(&threads, timeline->threads.items[i]);
    ARRAY_SORT(&threads, by_names);
    for (size_t i = 0; i < threads.count; i++) {
        sweep(table, threads.items[i]);
        if (i + 1 == threads.count || compare_names(threads.items[i], threads.items[i + 1]) != 0)
            close_sums(table);
    }
    free(threads.items);
}

static int longest_first(const void *left, const void *right)
{
    const SliceSum *a = left;
    const SliceSum *b = right;
    return FIRST_ORDER(COMPARE(b->total_ns, a->total_ns), COMPARE(a->number, b->number));
}

// Returns whether its states fall short of its time.
static bool put_sum(const Slicesum *table, const SliceSum *sum)
{
    tsv_put_cell(timeline_text(table->timeline, sum->key.process));
    tsv_put_cell(timeline_text(table->timeline, sum->key.thread));
    tsv_put_cell(timeline_text(table->timeline, sum->key.slice));
    tsv_put_uint(sum->count);
    tsv_put_ms(sum->total_ns);
    tsv_put_ms(sum->self_ns);
    for (size_t i = 0; i < COUNT_OF(percents); i++)
        tsv_put_ms(sum->percentile_ns[i]);
    int64_t known_ns = 0;
    for (int state = STATE_RUNNING; state < STATE_COUNT; state++)
        known_ns += sum->state_ns[state];
    for (int state = STATE_RUNNING; state < STATE_COUNT; state++)
        tsv_put_ms_if(known_ns > 0, sum->state_ns[state]);
    tsv_end_row();
    return known_ns > 0 && known_ns < sum->total_ns;
}

static void put_sums(Slicesum *table)
{
    ARRAY_SORT(&table->sums, longest_first);
    tsv_write_header(SLICESUM_COLUMNS);
    size_t partial = 0;
    for (size_t i = 0; i < table->sums.count; i++)
        partial += put_sum(table, &table->sums.items[i]);
    if (table->unended > 0)
        warning("slices that never ended are left out (%zu of them)", table->unended);
    if (table->timeline->states.end == 0)
        warning("the input has no thread states, so the last four columns are empty; record the "
                "atrace category sched");
    else if (partial > 0)
        warning("thread states are missing for a part of the time of %zu rows, so theirs add up to "
                "less than total_ms",
                partial);
}

void slicesum_write(Timeline *timeline, SlicesumOptions options)
{
    if (timeline->patterns.count == 0)
        fail("%s: the input has no slices; record atrace categories and atrace_apps, or in "
             "Instruments os_signpost",
             timeline->source->name);
    bool *is_chosen = choice_by_thread(timeline, options.process, options.thread);
    Slicesum table = {timeline, slice_choice_make(timeline, options.slice),
                      .is_exact = options.is_exact};
    sweep_all(&table, is_chosen);
    slice_choice_finish(&table.slices);
    put_sums(&table);
    free(is_chosen);
    free(table.open.items);
    KEYED_FREE(&table.sums);
    track_free_store(&table.pages);
}
