#include "perfetto/table/print.h"

#include "perfetto/table/head.h"
#include "perfetto/table/output.h"
#include "perfetto/table/timed.h"
#include "perfetto/trace.h"

// Output of about this many rows stays in the cache between being formatted and being written.
enum { BATCH_ROWS = 1024, BATCH_TEXT_SIZE = 1 << 20 };

#define VALUE_KINDS (ONLY(COUNTER) | ONLY(RAIL) | ONLY(BATTERY) | ONLY(ENERGY))

typedef struct {
    int64_t from_ts, to_ts;
    RowId *last_values; // by series: its last row that is not after `from_ts`
} Excerpt;

static int64_t time_after(int64_t ts, int64_t ns)
{
    return ns < INT64_MAX - ts ? ts + ns : INT64_MAX;
}

static Excerpt excerpt_make(Trace *trace, TimeRange range, Row *block)
{
    int64_t start_ts = rows_start_ts(&trace->rows);
    Excerpt excerpt = {time_after(start_ts, range.from_ns), time_after(start_ts, range.to_ns),
                       memory_zeroed(intern_count(&trace->series), sizeof(RowId))};
    size_t count;
    for (RowId first = 1; (count = rows_read(&trace->rows, first, block)); first += count) {
        for (size_t i = 0; i < count; i++) {
            if (block[i].ts >= excerpt.from_ts)
                return excerpt;
            if (VALUE_KINDS >> block[i].kind & 1)
                excerpt.last_values[block[i].owner] = first + i;
        }
    }
    return excerpt;
}

static bool is_in(const Excerpt *excerpt, const Row *row, RowId id)
{
    if (row->ts >= excerpt->from_ts)
        return row->ts <= excerpt->to_ts;
    if (VALUE_KINDS >> row->kind & 1)
        return excerpt->last_values[row->owner] == id;
    return row->dur == ROW_OPEN || row->dur > excerpt->from_ts - row->ts;
}

static void print_block(Formatter *formatter, const Row *rows, size_t count, SpoolReader *texts,
                        Buffer *out)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t text_size = 0;
        for (; end < MIN(count, first + BATCH_ROWS) && text_size < BATCH_TEXT_SIZE; end++)
            text_size += row_text_size(&rows[end]);
        out->size = 0;
        timed_format(formatter, rows + first, end - first, spool_take(texts, text_size).data, out);
        output_rows(formatter->layout, buffer_text(out));
    }
}

void print_table(Trace *trace, const Layout *layout, TimeRange range)
{
    Row *block = memory_resize(NULL, ROWS_BLOCK_SIZE, sizeof(Row));
    bool is_whole = range.from_ns == 0 && range.to_ns == INT64_MAX;
    Excerpt excerpt = is_whole ? (Excerpt){.to_ts = INT64_MAX} : excerpt_make(trace, range, block);
    output_header(layout);
    head_print(trace, layout, excerpt.from_ts, excerpt.to_ts);

    Stencils stencils = stencils_make(trace, layout);
    Formatter formatter = {layout, &stencils, &trace->names, {0}};
    SpoolReader texts = {.spool = &trace->rows.texts, .end = spool_size(&trace->rows.texts)};
    Buffer out = {0};
    size_t count;
    for (RowId first = 1;
         (count = rows_read(&trace->rows, first, block)) && block->ts <= excerpt.to_ts;
         first += count) {
        for (size_t i = 0; !is_whole && i < count; i++)
            block[i].is_hidden |= !is_in(&excerpt, &block[i], first + i);
        print_block(&formatter, block, count, &texts, &out);
    }
    buffer_free(&out);
    buffer_free(&texts.block);
    free(excerpt.last_values);
    free(block);
    stencils_free(&stencils);
}
