// Formats rows. This is the hottest loop of pftrace2tsv.
#include "trace/print.h"

#include "base/format.h"
#include "trace/row_templates.h"
#include "tsv/writer.h"

// Small enough to stay in the cache between being formatted and being written.
enum { FLUSH_SIZE = 128 << 10 };

typedef struct {
    const Source *source;
    RowTemplates templates;
    Buffer rows;
    FormatClock clock;
} RowFormatter;

static RowFormatter begin(const Source *source, const Columns *columns)
{
    RowFormatter formatter = {.source = source, .templates = row_templates_make(source, columns)};
    tsv_begin();
    for (size_t i = 0; i < columns->count; i++)
        tsv_put_string(kinds_column_name(columns->items[i]));
    tsv_end_row();
    return formatter;
}

ALWAYS_INLINE void put_flag(Buffer *out, Flag flag)
{
    *buffer_reserve(out, 1) = (char)flag;
    out->size += flag != FLAG_UNKNOWN;
}

ALWAYS_INLINE void put_value(Buffer *out, RowValue value)
{
    char *at = buffer_reserve(out, FORMAT_ROOM);
    at = value.type == VALUE_INTEGER    ? format_int(at, value.integer)
         : value.type == VALUE_UNSIGNED ? format_uint(at, (uint64_t)value.integer)
                                        : format_double(at, value.real);
    out->size = (size_t)(at - out->data);
}

ALWAYS_INLINE void put_piece(Buffer *out, const char **piece, size_t longest)
{
    RowCursor cursor = {buffer_reserve(out, longest + TASK_MOVE_SIZE), *piece};
    row_copy_piece(&cursor, TASK_MOVE_SIZE);
    out->size = (size_t)(cursor.at - out->data);
    *piece = cursor.piece;
}

static void put_rare_cell(Buffer *out, const Source *source, const Row *row, Column column)
{
    const FrameRow *frame = &row->frame;
    const SampleRow *sample = &row->sample;
    // clang-format off
    switch (column) {
    case COLUMN_TEXT: buffer_append(out, row->kind == KIND_META ? row->meta.text : row->loss.text); break;
    case COLUMN_AFFECTS: kinds_list(out, row->loss.affects == ALL_KINDS ? 0 : row->loss.affects); break;
    case COLUMN_CLUSTER: row_put_int(out, row->cpu.cluster); break;
    case COLUMN_CAPACITY: row_put_int(out, row->cpu.capacity); break;
    case COLUMN_MAX_KHZ: row_put_int(out, row->cpu.max_khz); break;
    case COLUMN_PPID: row_put_int(out, row->process.ppid); break;
    case COLUMN_UID: row_put_int(out, row->process.uid); break;
    case COLUMN_PACKAGE: buffer_append(out, source_text(source, row->process.package)); break;
    case COLUMN_TIMELINE: buffer_append(out, frame->is_actual ? TEXT("actual") : TEXT("expected")); break;
    case COLUMN_FRAME: row_put_int(out, frame->token); break;
    case COLUMN_DISPLAY_FRAME: row_put_int(out, frame->display_token); break;
    case COLUMN_LAYER: buffer_append(out, frame->layer); break;
    case COLUMN_JANK_TYPE: buffer_append(out, frame->jank_type); break;
    case COLUMN_PRESENT_TYPE: buffer_append(out, frame->present_type); break;
    case COLUMN_ON_TIME_FINISH: put_flag(out, frame->on_time_finish); break;
    case COLUMN_STACK: buffer_append(out, sample->stack); break;
    case COLUMN_WEIGHT: row_put_int(out, sample->weight); break;
    case COLUMN_WEIGHT_UNIT: buffer_append(out, sample->weight_unit); break;
    case COLUMN_STACK_ADDR: buffer_append(out, sample->address); break;
    case COLUMN_STACK_SOURCES: buffer_append(out, sample->sources); break;
    default: break;
    }
    // clang-format on
}

ALWAYS_INLINE int64_t cpu_of(const Row *row)
{
    return row->kind == KIND_LOSS     ? row->loss.cpu
           : row->kind == KIND_CPU    ? row->cpu.cpu
           : row->kind == KIND_SAMPLE ? row->sample.cpu
                                      : row->state.cpu;
}

ALWAYS_INLINE void put_cell(RowFormatter *formatter, Buffer *out, const Row *row, Column column)
{
    // clang-format off
    switch (column) {
    case COLUMN_TS:
        if (row->ts >= 0)
            out->size = (size_t)(format_time(buffer_reserve(out, FORMAT_ROOM), &formatter->clock, (uint64_t)row->ts) - out->data);
        break;
    case COLUMN_DUR: row_put_int(out, row->dur == ROW_OPEN ? ROW_NONE : row->dur); break;
    case COLUMN_CPU: row_put_int(out, cpu_of(row)); break;
    case COLUMN_STATE: buffer_append(out, row->state.state); break;
    case COLUMN_PRIO: row_put_int(out, row->state.prio); break;
    case COLUMN_WAKER: row_put_int(out, row->state.waker); break;
    case COLUMN_IRQ: put_flag(out, row->state.irq); break;
    case COLUMN_IO_WAIT: put_flag(out, row->state.io_wait); break;
    case COLUMN_BLOCKED_ON: buffer_append(out, source_text(formatter->source, row->state.blocked_on)); break;
    case COLUMN_DEPTH: row_put_int(out, row->slice.depth); break;
    case COLUMN_TRACK: buffer_append(out, row->slice.track); break;
    case COLUMN_PEER: row_put_int(out, row->slice.peer); break;
    case COLUMN_NAME:
        buffer_append(out, row->kind == KIND_SLICE ? row->slice.name : row->kind == KIND_META ? row->meta.name : row->loss.name);
        break;
    case COLUMN_VALUE:
        if (row->kind == KIND_LOSS)
            row_put_int(out, row->loss.value);
        else
            put_value(out, row->value);
        break;
    default: put_rare_cell(out, formatter->source, row, column);
    }
    // clang-format on
}

static void flush(RowFormatter *formatter)
{
    tsv_write_bytes(buffer_text(&formatter->rows));
    formatter->rows.size = 0;
}

static void put_any_row(RowFormatter *formatter, const RowShape *shape, const char *piece,
                        const Row *row)
{
    for (size_t i = 0; i < shape->holes.count; i++) {
        put_piece(&formatter->rows, &piece, formatter->templates.longest);
        put_cell(formatter, &formatter->rows, row, shape->holes.items[i]);
    }
    put_piece(&formatter->rows, &piece, formatter->templates.longest);
}

// Each of these copies a piece, which is mostly a single tab, and fills the hole after it.

ALWAYS_INLINE void next_int(RowCursor *cursor, size_t move_size, int64_t value)
{
    row_copy_piece(cursor, move_size);
    if (value != ROW_NONE)
        cursor->at = format_int(cursor->at, value);
}

ALWAYS_INLINE void next_small_int(RowCursor *cursor, size_t move_size, int64_t value)
{
    row_copy_piece(cursor, move_size);
    if ((uint64_t)value <= 9)
        *cursor->at++ = (char)('0' + value);
    else if (value != ROW_NONE)
        cursor->at = format_int(cursor->at, value);
}

ALWAYS_INLINE void next_flag(RowCursor *cursor, Flag flag)
{
    row_copy_piece(cursor, TAB_MOVE_SIZE);
    *cursor->at = (char)flag;
    cursor->at += flag != FLAG_UNKNOWN;
}

ALWAYS_INLINE void next_text(RowCursor *cursor, size_t move_size, Text text)
{
    row_copy_piece(cursor, move_size);
    if (text.size == 1)
        *cursor->at = *text.data;
    else if (text.size > 0)
        memcpy(cursor->at, text.data, text.size);
    cursor->at += text.size;
}

// Nearly all rows are of these shapes. With their holes known, the work takes half as long.
ALWAYS_INLINE void put_usual_row(RowFormatter *formatter, int shape, const char *piece,
                                 const Row *row)
{
    enum { MOST_NUMBERS = 4 };
    const StateRow *state = &row->state;
    Text blocked_on = source_text(formatter->source, shape == KIND_STATE ? state->blocked_on : 0);
    size_t text_size = shape == KIND_SLICE     ? row->slice.name.size + row->slice.track.size
                       : shape == KIND_COUNTER ? 0
                                               : state->state.size + blocked_on.size;
    RowCursor cursor = {buffer_reserve(&formatter->rows, formatter->templates.longest + text_size +
                                                             MOST_NUMBERS * FORMAT_ROOM),
                        piece};
    row_copy_piece(&cursor, TAB_MOVE_SIZE);
    cursor.at = format_time(cursor.at, &formatter->clock, (uint64_t)row->ts);
    if (shape != KIND_COUNTER)
        next_int(&cursor, TAB_MOVE_SIZE, row->dur == ROW_OPEN ? ROW_NONE : row->dur);
    if (shape == KIND_SCHED || shape == SHAPE_RUNNING)
        next_small_int(&cursor, TAB_MOVE_SIZE, state->cpu);
    if (shape == KIND_SCHED || shape == KIND_STATE)
        next_text(&cursor, TASK_MOVE_SIZE, state->state);
    if (shape == KIND_SCHED) {
        next_int(&cursor, TAB_MOVE_SIZE, state->prio);
    } else if (shape == SHAPE_WOKEN) {
        next_int(&cursor, TASK_MOVE_SIZE, state->waker);
        next_flag(&cursor, state->irq);
    } else if (shape == KIND_STATE) {
        next_flag(&cursor, state->io_wait);
        next_text(&cursor, TAB_MOVE_SIZE, blocked_on);
    } else if (shape == KIND_SLICE) {
        next_text(&cursor, TASK_MOVE_SIZE, row->slice.name);
        next_small_int(&cursor, TAB_MOVE_SIZE, row->slice.depth);
        next_text(&cursor, TAB_MOVE_SIZE, row->slice.track);
        next_int(&cursor, TAB_MOVE_SIZE, row->slice.peer);
    } else if (shape == KIND_COUNTER) {
        next_int(&cursor, TASK_MOVE_SIZE, row->value.integer);
    }
    row_copy_piece(&cursor, shape == SHAPE_RUNNING ? LONGEST_MOVE_SIZE : END_MOVE_SIZE);
    formatter->rows.size = (size_t)(cursor.at - formatter->rows.data);
}

ALWAYS_INLINE void put_row(RowFormatter *formatter, int number, const Row *row, bool may_be_usual)
{
    const RowShape *shape = &formatter->templates.shapes[number];
    const char *piece = row_templates_get(&formatter->templates, number, row);
    if (may_be_usual && shape->is_usual && row->ts >= 0)
        put_usual_row(formatter, number, piece, row);
    else
        put_any_row(formatter, shape, piece, row);
}

static inline void format_row(RowFormatter *formatter, const Row *row)
{
    if (row->kind == KIND_STATE && row_is_running(row))
        put_row(formatter, SHAPE_RUNNING, row, true);
    else if (row->kind == KIND_STATE && row->state.waker != ROW_NONE)
        put_row(formatter, SHAPE_WOKEN, row, true);
    else if (row->kind == KIND_STATE)
        put_row(formatter, KIND_STATE, row, true);
    else if (row->kind == KIND_SCHED)
        put_row(formatter, KIND_SCHED, row, true);
    else if (row->kind == KIND_COUNTER)
        put_row(formatter, KIND_COUNTER, row,
                row->value.type == VALUE_INTEGER && row->value.integer != ROW_NONE);
    else if (row->kind == KIND_SLICE)
        put_row(formatter, KIND_SLICE, row, true);
    else
        put_row(formatter, (int)row->kind, row, false);
    if (formatter->rows.size >= FLUSH_SIZE)
        flush(formatter);
}

static void end(RowFormatter *formatter)
{
    flush(formatter);
    row_templates_free(&formatter->templates);
    buffer_free(&formatter->rows);
}

void print_table(Source *source, Kinds kinds, const Columns *columns)
{
    source_start(source, (Request){.kinds = kinds, .unwarned = ALL_KINDS, .unchecked = ALL_KINDS});
    RowFormatter formatter = begin(source, columns);
    for (const Row *row; (row = source_next(source));)
        format_row(&formatter, row);
    end(&formatter);
}
