#include "android/janksum.h"

#include "android/frames.h"
#include "base/stats.h"
#include "timeline/choice.h"
#include "tsv/writer.h"

typedef struct {
    struct {
        int64_t ts, process;
    } key;
    const Process *process;
    int64_t frames, judged, janky, missed, stuffed;
    int64_t skipped;
    double hitch_ns;
    bool has_timeline, is_seen;
    Samples dur_ns, cpu_ns, overrun_ns;
} FrameSum;

typedef struct {
    Timeline *timeline;
    Selector processes;
    int64_t every_ns;
    KEYED(FrameSum) sums;
} Janksum;

static bool is_chosen(Janksum *table, const Frame *frame)
{
    return frame->is_counted && choice_has_process(&table->processes, frame->process);
}

static void read_frames(Janksum *table, const char *process, FrameHandler handler)
{
    table->processes = choice_of_processes(table->timeline, "process with frames", process);
    frames_require_some(table->timeline, frames_find(table->timeline, handler, table));
    selector_require_match(&table->processes);
    selector_free(&table->processes);
}

static bool is_judged(const Frame *frame)
{
    return frame->has_budget || !frame->is_estimate;
}

static void put_frame(void *context, const Frame *frame)
{
    if (!is_chosen(context, frame))
        return;
    tsv_write_header_once(JANKSUM_FRAME_COLUMNS);
    tsv_put_cell(frame->process->name);
    tsv_put_int(frame->process->pid);
    tsv_put_int(frame->id);
    tsv_put_int(frame->range.ts);
    tsv_put_ms_if(!frame->is_cut, range_ns(frame->range));
    tsv_put_ms_if(frame->cpu_ns >= 0, frame->cpu_ns);
    tsv_put_ms_if(frame->has_budget, frame->budget_ns);
    tsv_put_ms_if(frame->has_budget, frame->overrun_ns);
    tsv_put_fixed(is_judged(frame) ? (double)frame->is_late : NAN, 0);
    tsv_put_cell(buffer_text(&frame->type_names));
    tsv_put_int_or_none(frame->is_seen ? frame->skipped : ROW_NONE);
    tsv_end_row();
}

void janksum_write_frames(Timeline *timeline, JanksumOptions options)
{
    read_frames(&(Janksum){.timeline = timeline}, options.process, put_frame);
}

static void add_frame(void *context, const Frame *frame)
{
    Janksum *table = context;
    if (!is_chosen(table, frame))
        return;
    int64_t ts = table->every_ns
                     ? range_interval_ts(frame->range.ts, source_origin_ts(table->timeline->source),
                                         table->every_ns)
                     : 0;
    FrameSum *sum = KEYED_AT(
        &table->sums, &(FrameSum){.key = {ts, frame->process->number}, .process = frame->process});
    sum->frames++;
    sum->judged += is_judged(frame);
    sum->janky += frame->is_late;
    sum->missed += (frame->types & JANK_TYPE_APP) != 0;
    sum->stuffed += frame->types == JANK_TYPE_BUFFER_STUFFING;
    sum->skipped += MIN(frame->skipped, INT32_MAX);
    sum->hitch_ns += (double)frame->skipped * (double)frame->period_ns;
    sum->is_seen |= frame->is_seen;
    sum->has_timeline |= !frame->is_estimate;
    if (!frame->is_cut)
        ARRAY_PUSH(&sum->dur_ns, (double)range_ns(frame->range));
    if (frame->cpu_ns >= 0)
        ARRAY_PUSH(&sum->cpu_ns, (double)frame->cpu_ns);
    if (frame->has_budget)
        ARRAY_PUSH(&sum->overrun_ns, (double)frame->overrun_ns);
}

static int busiest_first(const void *left, const void *right)
{
    const FrameSum *a = left;
    const FrameSum *b = right;
    return FIRST_ORDER(COMPARE(a->key.ts, b->key.ts), COMPARE(b->frames, a->frames),
                       COMPARE(a->process->pid, b->process->pid),
                       text_compare(a->process->name, b->process->name));
}

// Frees the samples.
static void put_percentiles(Samples *ns)
{
    static const double percents[] = {50, 90, 95, 99, 100};
    stats_sort(ns->items, ns->count);
    for (size_t i = 0; i < COUNT_OF(percents); i++)
        tsv_put_ms_if(ns->count > 0,
                      ns->count ? llround(stats_percentile(ns->items, ns->count, percents[i])) : 0);
    free(ns->items);
}

static void put_sum(FrameSum *sum)
{
    tsv_put_cell(sum->process->name);
    tsv_put_int(sum->process->pid);
    tsv_put_int(sum->frames);
    tsv_put_fixed(sum->judged ? (double)sum->janky : NAN, 0);
    tsv_put_fixed(sum->judged ? 100 * (double)sum->janky / (double)sum->judged : NAN, 2);
    tsv_put_fixed(sum->has_timeline ? (double)sum->missed : NAN, 0);
    tsv_put_fixed(sum->has_timeline ? (double)sum->stuffed : NAN, 0);
    put_percentiles(&sum->dur_ns);
    put_percentiles(&sum->cpu_ns);
    put_percentiles(&sum->overrun_ns);
}

// An interval at either end of the trace is shorter than the others.
static int64_t duration_ns(const Timeline *timeline, JanksumOptions options, int64_t ts)
{
    if (options.every_ns)
        return range_overlap_ns(timeline->bounds,
                                (Range){ts, ts + MIN(options.every_ns, RANGE_MAX_NS)});
    return options.duration_ns ? options.duration_ns : range_ns(timeline->bounds);
}

void janksum_write_summary(Timeline *timeline, JanksumOptions options)
{
    Janksum table = {.timeline = timeline, .every_ns = options.every_ns};
    read_frames(&table, options.process, add_frame);
    ARRAY_SORT(&table.sums, busiest_first);
    tsv_write_header(options.every_ns ? JANKSUM_FIRST_COLUMNS " ts" JANKSUM_HITCH_COLUMNS
                                      : JANKSUM_COLUMNS);
    for (FrameSum *sum = table.sums.items; sum < ARRAY_END(&table.sums); sum++) {
        put_sum(sum);
        if (options.every_ns)
            tsv_put_int(sum->key.ts);
        double seconds = (double)duration_ns(timeline, options, sum->key.ts) / 1e9;
        tsv_put_int_or_none(sum->is_seen ? sum->skipped : ROW_NONE);
        tsv_put_fixed(sum->is_seen && seconds > 0 ? sum->hitch_ns / NS_PER_MS / seconds : NAN, 3);
        tsv_end_row();
    }
    KEYED_FREE(&table.sums);
}
