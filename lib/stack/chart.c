// The view chart, which writes each sample as it is read.
#include "base/scan.h"
#include "stack/views.h"
#include "tsv/number.h"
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

static void put_whole_number(TsvReader *table, int column)
{
    if (tsv_trimmed(table, column).size > 0)
        tsv_put_int(tsv_int(table, column));
    else
        tsv_put_empty();
}

static void write_sample(const SampleReader *samples, Text stack)
{
    TsvReader *table = samples->table;
    StackFrame leaf = frame_split(frame_leaf(stack));
    put_whole_number(table, samples->column.ts);
    put_whole_number(table, samples->column.cpu);
    put_whole_number(table, samples->column.pid);
    put_whole_number(table, samples->column.tid);
    tsv_put_cell(tsv_trimmed(table, samples->column.process));
    tsv_put_cell(tsv_trimmed(table, samples->column.thread));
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
    bool has_header = false;
    while (samples_next(samples)) {
        Text stack = tsv_trimmed(samples->table, samples->stack.stack);
        if (!contains_focus(&symbols, stack))
            continue;
        if (!has_header)
            tsv_write_header(VIEW_CHART_COLUMNS);
        has_header = true;
        write_sample(samples, stack);
    }
    selector_require_match(&symbols);
    selector_free(&symbols);
}
