// The view chart, which writes each sample as it is read.
#include "base/scan.h"
#include "stack/views.h"
#include "tsv/writer.h"

static bool contains_focus(Selector *focus, Text stack)
{
    if (!focus->pattern)
        return true;
    for (Text frame; text_split(&stack, ';', &frame);)
        if (profile_matches(focus, frame))
            return true;
    return false;
}

static size_t count_frames(Text stack)
{
    size_t count = stack.size > 0;
    size_t at = 0;
    for (; at + SCAN_SIZE <= stack.size; at += SCAN_SIZE)
        count += (size_t)__builtin_popcountll(scan(stack.data + at, ';'));
    for (; at < stack.size; at++)
        count += stack.data[at] == ';';
    return count;
}

static void write_sample(const SampleReader *samples, Text stack)
{
    const Source *source = samples->source;
    const Task *task = source_task(source, source->row.owner);
    StackFrame leaf = frame_split(frame_leaf(stack));
    tsv_put_int_or_none(source->row.ts);
    tsv_put_int_or_none(samples->sample->cpu);
    tsv_put_int_or_none(task->pid);
    tsv_put_int_or_none(task->tid);
    tsv_put_cell(text_trim(source_text(source, task->process)));
    tsv_put_cell(text_trim(source_text(source, task->thread)));
    tsv_put_uint(count_frames(stack));
    frame_put_part(leaf.symbol);
    frame_put_part(leaf.library);
    tsv_put_int(samples->weight);
    tsv_put_cell(buffer_text(&samples->unit));
    tsv_end_row();
}

void view_chart(SampleReader *samples, const char *focus)
{
    Selector symbols = selector_make("symbol", focus);
    while (samples_next(samples)) {
        Text stack = text_trim(samples->sample->stack);
        if (!contains_focus(&symbols, stack))
            continue;
        tsv_write_header_once(VIEW_CHART_COLUMNS);
        write_sample(samples, stack);
    }
    selector_require_match(&symbols);
    selector_free(&symbols);
}
