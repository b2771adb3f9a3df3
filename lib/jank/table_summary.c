// janksum: a row per process with its frames' percentiles, or a row per frame.
#include "base/stats.h"
#include "jank/put.h"
#include "jank/tables.h"
#include "jank/trace.h"
#include "tsv/selector.h"

typedef struct {
    const JankProcess *process;
    int64_t ts;
    int64_t frames, judged, janky, missed, stuffed;
    bool has_timeline;
    Samples dur_ns, cpu_ns, overrun_ns;
} Tally;

typedef struct {
    JankTrace trace;
    Selector processes;
    JankHeader header;
    int64_t every_ns;
    Intern keys;
    ARRAY(Tally) tallies;
} Table;

static bool is_chosen(Table *table, const JankFrame *frame)
{
    return selector_matches(&table->processes, frame->process->name, frame->process->pid);
}

static void read_frames(Table *table, Words files, const char *process, JankFrameHandler handler)
{
    table->trace = (JankTrace){.handler = handler, .context = table};
    table->processes = selector_make("process with frames", process);
    jank_trace_read(&table->trace, files);
    selector_require_match(&table->processes);
    selector_free(&table->processes);
}

static bool is_judged(const JankFrame *frame)
{
    return frame->has_budget || !frame->is_estimate;
}

static void put_frame(void *context, const JankFrame *frame)
{
    Table *table = context;
    if (!is_chosen(table, frame))
        return;
    jank_put_header(&table->header);
    tsv_put_cell(frame->process->name);
    tsv_put_int(frame->process->pid);
    tsv_put_int(frame->id);
    tsv_put_int(frame->range.ts);
    jank_put_ms_if(!frame->is_cut, frame->range.end - frame->range.ts);
    jank_put_ms_if(jank_frame_cpu_ns(frame) >= 0, jank_frame_cpu_ns(frame));
    jank_put_ms_if(frame->has_budget, frame->budget_ns);
    jank_put_ms_if(frame->has_budget, frame->overrun_ns);
    tsv_put_fixed(is_judged(frame) ? (double)frame->is_late : NAN, 0);
    tsv_put_cell(buffer_text(&frame->type_names));
    tsv_end_row();
}

void jank_write_frames(Words files, const char *process)
{
    Table table = {.header.columns =
                       "process pid frame ts dur_ms cpu_ms budget_ms overrun_ms janky jank_type"};
    read_frames(&table, files, process, put_frame);
    jank_trace_free(&table.trace);
}

static void tally_frame(void *context, const JankFrame *frame)
{
    Table *table = context;
    if (!is_chosen(table, frame))
        return;
    int64_t ts = jank_interval_ts(frame->range.ts, table->trace.start_ts, table->every_ns);
    const int64_t key[] = {ts, frame->process->pid};
    uint32_t number = intern_add(&table->keys, (Text){(const char *)key, sizeof key});
    Tally *tally = ARRAY_AT(&table->tallies, number);
    tally->process = frame->process;
    tally->ts = ts;
    tally->frames++;
    tally->judged += is_judged(frame);
    tally->janky += frame->is_late;
    tally->missed += (frame->types & JANK_TYPE_APP) != 0;
    tally->stuffed += frame->types == JANK_TYPE_BUFFER_STUFFING;
    tally->has_timeline |= !frame->is_estimate;
    if (!frame->is_cut)
        ARRAY_PUSH(&tally->dur_ns, (double)(frame->range.end - frame->range.ts));
    if (jank_frame_cpu_ns(frame) >= 0)
        ARRAY_PUSH(&tally->cpu_ns, (double)jank_frame_cpu_ns(frame));
    if (frame->has_budget)
        ARRAY_PUSH(&tally->overrun_ns, (double)frame->overrun_ns);
}

static int busiest_first(const void *left, const void *right)
{
    const Tally *a = left;
    const Tally *b = right;
    if (a->ts != b->ts)
        return COMPARE(a->ts, b->ts);
    if (a->frames != b->frames)
        return COMPARE(b->frames, a->frames);
    return COMPARE(a->process->pid, b->process->pid);
}

// Frees the samples.
static void put_percentiles(Samples *ns)
{
    static const double PERCENTS[] = {50, 90, 95, 99, 100};
    stats_sort(ns->items, ns->count);
    for (size_t i = 0; i < COUNT_OF(PERCENTS); i++)
        jank_put_ms_if(ns->count > 0,
                       ns->count ? llround(stats_percentile(ns->items, ns->count, PERCENTS[i]))
                                 : 0);
    free(ns->items);
}

static void put_tally(Tally *tally)
{
    tsv_put_cell(tally->process->name);
    tsv_put_int(tally->process->pid);
    tsv_put_int(tally->frames);
    tsv_put_fixed(tally->judged ? (double)tally->janky : NAN, 0);
    tsv_put_fixed(tally->judged ? 100 * (double)tally->janky / (double)tally->judged : NAN, 2);
    tsv_put_fixed(tally->has_timeline ? (double)tally->missed : NAN, 0);
    tsv_put_fixed(tally->has_timeline ? (double)tally->stuffed : NAN, 0);
    put_percentiles(&tally->dur_ns);
    put_percentiles(&tally->cpu_ns);
    put_percentiles(&tally->overrun_ns);
}

#define PERCENTILES(of) " " of "_p50_ms " of "_p90_ms " of "_p95_ms " of "_p99_ms " of "_max_ms"
#define COLUMNS                                                                                    \
    "process pid frames janky jank_pct missed stuffed" PERCENTILES("dur") PERCENTILES("cpu")       \
        PERCENTILES("overrun")

void jank_write_summary(Words files, const char *process, int64_t every_ns)
{
    Table table = {.every_ns = every_ns};
    read_frames(&table, files, process, tally_frame);
    ARRAY_SORT(&table.tallies, busiest_first);
    tsv_write_header(every_ns ? COLUMNS " ts" : COLUMNS);
    for (size_t i = 0; i < table.tallies.count; i++) {
        put_tally(&table.tallies.items[i]);
        if (every_ns)
            tsv_put_int(table.tallies.items[i].ts);
        tsv_end_row();
    }
    free(table.tallies.items);
    intern_free(&table.keys);
    jank_trace_free(&table.trace);
}
