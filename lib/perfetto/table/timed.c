#include "perfetto/table/timed.h"

#include "perfetto/table/pen.h"

static inline __attribute__((always_inline)) Pen start_row(Formatter *formatter, Buffer *out,
                                                           size_t text_size, Text kind, int64_t ts)
{
    Pen pen = pen_start(out, formatter->layout, 2 * formatter->stencils->longest + text_size);
    pen_write(&pen, kind);
    *pen.at = '\t';
    pen.at = format_time(pen.at + 1, &formatter->clock, (uint64_t)ts);
    pen.place = 1;
    return pen;
}

static inline __attribute__((always_inline)) void put_dur(Pen *pen, int64_t dur)
{
    *pen->at++ = '\t';
    pen->place++;
    if (dur != ROW_OPEN)
        pen->at = format_int(pen->at, dur);
}

static inline void put_task(Pen *pen, const Stencils *stencils, Text cells)
{
    pen_move(pen, COLUMN_PID);
    pen_write_kept(pen, cells);
    pen_reach(pen, stencils->last_task_column);
}

static inline void put_state(Pen *pen, TaskState state)
{
    pen_move(pen, COLUMN_STATE);
    memcpy(pen->at, state.letters, sizeof state.letters);
    pen->at += state.size;
}

static inline void put_mark(Pen *pen, Column column, char mark)
{
    pen_move(pen, column);
    *pen->at = mark;
    pen->at += mark != 0;
}

static inline void format_sched(Formatter *formatter, const Row *row, Buffer *out)
{
    Pen pen = start_row(formatter, out, 0, TEXT("sched"), row->ts);
    put_dur(&pen, row->dur);
    pen_put_int(&pen, COLUMN_CPU, row->cpu);
    put_task(&pen, formatter->stencils, formatter->stencils->threads[row->owner]);
    put_state(&pen, row->state);
    pen_put_int(&pen, COLUMN_PRIO, row->prio);
    pen_end_row(&pen, out);
}

static inline void format_state(Formatter *formatter, const Row *row, Buffer *out)
{
    Text function = names_cell(formatter->names, row->form == STATE_LEFT ? (Name)row->detail : 0);
    Pen pen = start_row(formatter, out, function.size, TEXT("state"), row->ts);
    put_dur(&pen, row->dur);
    pen_put_known(&pen, COLUMN_CPU, row->detail, row->form == STATE_RUNNING);
    put_task(&pen, formatter->stencils, formatter->stencils->threads[row->owner]);
    if (row->form == STATE_RUNNING) {
        pen_put(&pen, COLUMN_STATE, TEXT("Running"));
    } else if (row->form == STATE_WOKEN) {
        pen_put(&pen, COLUMN_STATE, TEXT("R"));
        pen_put_int(&pen, COLUMN_WAKER, row->detail);
        put_mark(&pen, COLUMN_IRQ, row->mark);
    } else {
        put_state(&pen, row->state);
        put_mark(&pen, COLUMN_IO_WAIT, row->mark);
        pen_put(&pen, COLUMN_BLOCKED_ON, function);
    }
    pen_end_row(&pen, out);
}

static inline void format_slice(Formatter *formatter, const Row *row, Text cells, Buffer *out)
{
    const Stencils *stencils = formatter->stencils;
    Pen pen = start_row(formatter, out, cells.size, TEXT("slice"), row->ts);
    put_dur(&pen, row->dur);
    put_task(&pen, stencils,
             (row->flags & ROW_OF_PROCESS ? stencils->processes : stencils->threads)[row->owner]);
    pen_put(&pen, COLUMN_NAME, cells);
    pen_reach(&pen, COLUMN_TRACK);
    pen_put_known(&pen, COLUMN_PEER, row->other, row->other != ROW_NO_PEER);
    pen_end_row(&pen, out);
}

static void format_frame(Formatter *formatter, const Row *row, Text cells, Buffer *out)
{
    Pen pen = start_row(formatter, out, cells.size, TEXT("frame"), row->ts);
    put_dur(&pen, row->dur);
    put_task(&pen, formatter->stencils, formatter->stencils->processes[row->owner]);
    pen_put(&pen, COLUMN_TIMELINE, cells);
    pen_reach(&pen, COLUMN_ON_TIME_FINISH);
    pen_end_row(&pen, out);
}

static void format_sample(Formatter *formatter, const Row *row, Text cells, Buffer *out)
{
    Pen pen = start_row(formatter, out, cells.size, TEXT("sample"), row->ts);
    pen_put_int(&pen, COLUMN_CPU, (uint32_t)row->other);
    put_task(&pen, formatter->stencils, formatter->stencils->threads[row->owner]);
    pen_put(&pen, COLUMN_STACK, cells);
    pen_reach(&pen, COLUMN_STACK_SOURCES);
    pen_end_row(&pen, out);
}

static inline void format_value(Formatter *formatter, const Row *row, Text kind, Buffer *out)
{
    const SeriesStencil *stencil = &formatter->stencils->series[row->owner];
    Pen pen = start_row(formatter, out, 0, kind, row->ts);
    if (row->kind == KIND_GPU)
        put_dur(&pen, row->dur);
    pen_write_kept(&pen, stencil->before);
    if (row->flags & ROW_HAS_REAL)
        pen.at = format_double(pen.at, row->real);
    else if (row->flags & ROW_IS_UNSIGNED)
        pen.at = format_uint(pen.at, (uint64_t)row->integer);
    else
        pen.at = format_int(pen.at, row->integer);
    pen_write_kept(&pen, stencil->after);
    out->size = (size_t)(pen.at - out->data);
}

void timed_format(Formatter *formatter, const Row *rows, size_t count, const char *texts,
                  Buffer *out)
{
    for (const Row *row = rows; row < rows + count; row++) {
        Text cells = {texts, row_text_size(row)};
        texts += cells.size;
        if (row->is_hidden)
            continue;
        switch (row->kind) {
        case KIND_SCHED:
            format_sched(formatter, row, out);
            break;
        case KIND_STATE:
            format_state(formatter, row, out);
            break;
        case KIND_SLICE:
            format_slice(formatter, row, cells, out);
            break;
        case KIND_COUNTER:
            format_value(formatter, row, TEXT("counter"), out);
            break;
        case KIND_FRAME:
            format_frame(formatter, row, cells, out);
            break;
        case KIND_SAMPLE:
            format_sample(formatter, row, cells, out);
            break;
        default:
            format_value(formatter, row, text_of(layout_kind_name(row->kind)), out);
        }
    }
}
