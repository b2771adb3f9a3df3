// The view chart, which has a row for each sample.
#include "base/scan.h"
#include "stack/demangle.h"
#include "stack/views.h"
#include "tsv/writer.h"

typedef struct {
    int64_t ts, cpu, weight;
    uint32_t owner, depth, leaf;
} ChartRow;

typedef struct {
    SampleReader *samples;
    Selector focus;
    bool demangles;
    Intern frames;
    ARRAY(Name) shown; // of each of those
    // The rows that a glob chose, until it is known that no name equals it.
    ARRAY(ChartRow) held;
} Chart;

static Name shown_frame(Chart *chart, Text frame)
{
    uint32_t number = intern_add(&chart->frames, frame);
    if (number == chart->shown.count) {
        Buffer shown = {0};
        (chart->demangles ? demangle_stack : buffer_append)(&shown, frame);
        Name name = names_add_cell(&chart->samples->source->names, buffer_text(&shown));
        ARRAY_PUSH(&chart->shown, name);
        buffer_free(&shown);
    }
    return chart->shown.items[number];
}

static bool contains_focus(Chart *chart, Text stack)
{
    bool is_found = !chart->focus.pattern;
    for (Text frame; chart->focus.pattern && text_split(&stack, ';', &frame);) {
        Text shown = source_text(chart->samples->source, shown_frame(chart, frame));
        Text name = profile_focus_name(&chart->focus, shown);
        if (selector_prefer_equal(&chart->focus, name))
            chart->held.count = 0;
        is_found |= selector_matches(&chart->focus, name, SELECTOR_NO_ID);
    }
    return is_found;
}

static uint32_t count_frames(Text stack)
{
    uint32_t count = stack.size > 0;
    size_t at = 0;
    for (; at + SCAN_SIZE <= stack.size; at += SCAN_SIZE)
        count += (uint32_t)__builtin_popcountll(scan(stack.data + at, ';'));
    for (; at < stack.size; at++)
        count += stack.data[at] == ';';
    return count;
}

static void write_held(Chart *chart)
{
    const Source *source = chart->samples->source;
    for (size_t i = 0; i < chart->held.count; i++) {
        const ChartRow *row = &chart->held.items[i];
        const Task *task = source_task(source, row->owner);
        StackFrame leaf = frame_split(source_text(source, row->leaf));
        tsv_write_header_once(VIEW_CHART_COLUMNS);
        tsv_put_int_or_none(row->ts);
        tsv_put_int_or_none(row->cpu);
        tsv_put_int_or_none(task->pid);
        tsv_put_int_or_none(task->tid);
        tsv_put_cell(text_trim(source_text(source, task->process)));
        tsv_put_cell(text_trim(source_text(source, task->thread)));
        tsv_put_uint(row->depth);
        frame_put_part(leaf.symbol);
        frame_put_part(leaf.library);
        tsv_put_int(row->weight);
        tsv_put_cell(buffer_text(&chart->samples->unit));
        tsv_end_row();
    }
    chart->held.count = 0;
}

void view_chart(SampleReader *samples, ProfileOptions options)
{
    Chart chart = {samples, selector_make("symbol", options.focus), .demangles = options.demangles};
    while (samples_next(samples)) {
        if (samples_start_over(samples))
            chart.held.count = 0;
        const Row *row = &samples->source->row;
        Text stack = text_trim(row->sample.stack);
        if (!contains_focus(&chart, stack))
            continue;
        ARRAY_PUSH(&chart.held,
                   (ChartRow){row->ts, row->sample.cpu, samples->weight, row->owner,
                              count_frames(stack), shown_frame(&chart, frame_leaf(stack))});
        if (!selector_is_glob(&chart.focus) && !selector_is_glob(&samples->processes) &&
            !selector_is_glob(&samples->threads))
            write_held(&chart);
    }
    selector_require_match(&chart.focus);
    write_held(&chart);
    selector_free(&chart.focus);
    intern_free(&chart.frames);
    free(chart.shown.items);
    free(chart.held.items);
}
