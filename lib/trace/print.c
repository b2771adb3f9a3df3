// Formats rows. This is the hottest loop of pftrace2tsv.
//
// Most cells of a row are the same in all rows of its thread or series. So those are formatted
// once, as a template, and only the others are filled in.
#include "trace/print.h"

#include "base/format.h"
#include "tsv/writer.h"

// Templates are made again after this many bytes of them, so that memory stays bounded.
enum { MAX_TEMPLATES_SIZE = 2 << 20 };

// Small enough to stay in the cache between being formatted and being written.
enum { FLUSH_SIZE = 128 << 10 };

// A template is pieces of text, each after its size. Most fit in one move of a fixed size: a few
// tabs, the tabs that end a row, the names of a task, or those names and the end of the row.
enum { TAB_MOVE_SIZE = 16, END_MOVE_SIZE = 48, TASK_MOVE_SIZE = 80, LONGEST_MOVE_SIZE = 128 };

// A kind, or one of the two commonest states, in which fewer cells vary.
enum { SHAPE_RUNNING = KIND_COUNT, SHAPE_WOKEN, ROW_SHAPE_COUNT };

typedef struct {
    uint64_t fixed, varying;   // a bit for each Column
    Columns holes;             // the varying ones, as they are printed
    bool is_usual;             // the holes are all of them, in their usual order
    ARRAY(uint32_t) templates; // by owner: its place in the formatter's, from 1
} RowShape;

typedef struct {
    const Source *source;
    const Columns *columns;
    RowShape shapes[ROW_SHAPE_COUNT];
    Buffer templates, rows;
    size_t longest_template;
    FormatClock clock;
} RowFormatter;

#define BIT(column) ((uint64_t)1 << COLUMN_##column)
#define TASK_COLUMNS (BIT(KIND) | BIT(PID) | BIT(TID) | BIT(PROCESS) | BIT(THREAD))

static RowShape shape_make(int shape, const Columns *columns)
{
    uint64_t all = kinds_columns(shape < KIND_COUNT ? 1U << shape : ONLY(STATE));
    RowShape made = {.fixed = all & TASK_COLUMNS};
    if (shape == SHAPE_RUNNING || shape == SHAPE_WOKEN) {
        made.fixed |= BIT(STATE);
        all = BIT(TS) | BIT(DUR) | (shape == SHAPE_RUNNING ? BIT(CPU) : BIT(WAKER) | BIT(IRQ));
    } else if (shape == KIND_STATE) {
        all &= ~(BIT(CPU) | BIT(WAKER) | BIT(IRQ));
    } else if (VALUE_KINDS >> shape & 1) {
        made.fixed = all & ~(BIT(TS) | BIT(DUR) | BIT(VALUE));
    }
    made.varying = all & ~made.fixed;
    for (size_t i = 0; i < columns->count; i++)
        if (made.varying >> columns->items[i] & 1)
            ARRAY_PUSH(&made.holes, columns->items[i]);
    uint64_t rest = made.varying;
    made.is_usual = made.holes.count == (size_t)__builtin_popcountll(rest);
    for (size_t i = 0; i < made.holes.count && made.is_usual; i++, rest &= rest - 1)
        made.is_usual = (int)made.holes.items[i] == __builtin_ctzll(rest);
    return made;
}

static RowFormatter begin(const Source *source, const Columns *columns)
{
    RowFormatter formatter = {.source = source, .columns = columns};
    for (int shape = 0; shape < ROW_SHAPE_COUNT; shape++)
        formatter.shapes[shape] = shape_make(shape, columns);
    tsv_begin();
    for (size_t i = 0; i < columns->count; i++)
        tsv_put_string(kinds_column_name(columns->items[i]));
    tsv_end_row();
    return formatter;
}

ALWAYS_INLINE void put_int(Buffer *out, int64_t value)
{
    if (value != ROW_NONE)
        out->size = (size_t)(format_int(buffer_reserve(out, FORMAT_ROOM), value) - out->data);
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

// The cells of a row's task or series. The others are 0.
static void put_fixed_cell(Buffer *out, const Source *source, const Row *row, Column column)
{
    bool has_series = VALUE_KINDS >> row->kind & 1;
    Series series = has_series ? *source_series(source, row->owner) : (Series){0};
    Task task =
        has_series ? (Task){series.pid, 0, series.process, 0} : *source_task(source, row->owner);
    const Name names[COLUMN_COUNT] = {
        [COLUMN_PROCESS] = task.process,       [COLUMN_THREAD] = task.thread,
        [COLUMN_NAME] = series.name,           [COLUMN_LABEL] = series.label,
        [COLUMN_SUBSYSTEM] = series.subsystem, [COLUMN_PACKAGE] = series.package,
        [COLUMN_UNIT] = series.unit,           [COLUMN_GPU] = series.gpu};
    buffer_append(out, column == COLUMN_KIND    ? text_of(kinds_name(row->kind))
                       : column == COLUMN_STATE ? row->state.state
                                                : source_text(source, names[column]));
    put_int(out, column == COLUMN_PID   ? task.pid
                 : column == COLUMN_TID ? task.tid
                 : column == COLUMN_CPU ? series.cpu
                 : column == COLUMN_UID ? series.uid
                 : column == COLUMN_ID  ? series.id
                                        : ROW_NONE);
}

static uint32_t add_template(RowFormatter *formatter, const RowShape *shape, const Row *row)
{
    Buffer *out = &formatter->templates;
    if (out->size > MAX_TEMPLATES_SIZE) {
        out->size = 0;
        for (int i = 0; i < ROW_SHAPE_COUNT; i++)
            formatter->shapes[i].templates.count = 0;
    }
    size_t start = out->size;
    const Columns *columns = formatter->columns;
    for (size_t i = 0, piece = start; i <= columns->count; i++) {
        if (out->size == piece)
            buffer_append(out, (Text){(const char *)&(uint32_t){0}, sizeof(uint32_t)});
        if (i > 0)
            buffer_append_char(out, i < columns->count ? '\t' : '\n');
        if (i < columns->count && shape->fixed >> columns->items[i] & 1)
            put_fixed_cell(out, formatter->source, row, columns->items[i]);
        if (i == columns->count || shape->varying >> columns->items[i] & 1) {
            uint32_t size = (uint32_t)(out->size - piece - sizeof size);
            memcpy(out->data + piece, &size, sizeof size);
            piece = out->size;
        }
    }
    buffer_reserve(out, LONGEST_MOVE_SIZE);
    formatter->longest_template = MAX(formatter->longest_template, out->size - start);
    return (uint32_t)start + 1;
}

// A row that is being written, into room that was reserved for all of it.
typedef struct {
    char *at;
    const char *piece;
} RowCursor;

ALWAYS_INLINE void copy_piece(RowCursor *cursor, size_t move_size)
{
    uint32_t size;
    memcpy(&size, cursor->piece, sizeof size);
    const char *piece = cursor->piece + sizeof size;
    memcpy(cursor->at, piece, move_size);
    if (__builtin_expect(size > move_size, 0))
        memcpy(cursor->at, piece, size);
    *cursor = (RowCursor){cursor->at + size, piece + size};
}

ALWAYS_INLINE void put_piece(Buffer *out, const char **piece, size_t longest)
{
    RowCursor cursor = {buffer_reserve(out, longest + TASK_MOVE_SIZE), *piece};
    copy_piece(&cursor, TASK_MOVE_SIZE);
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
    case COLUMN_CLUSTER: put_int(out, row->cpu.cluster); break;
    case COLUMN_CAPACITY: put_int(out, row->cpu.capacity); break;
    case COLUMN_MAX_KHZ: put_int(out, row->cpu.max_khz); break;
    case COLUMN_PPID: put_int(out, row->process.ppid); break;
    case COLUMN_UID: put_int(out, row->process.uid); break;
    case COLUMN_PACKAGE: buffer_append(out, source_text(source, row->process.package)); break;
    case COLUMN_TIMELINE: buffer_append(out, frame->is_actual ? TEXT("actual") : TEXT("expected")); break;
    case COLUMN_FRAME: put_int(out, frame->token); break;
    case COLUMN_DISPLAY_FRAME: put_int(out, frame->display_token); break;
    case COLUMN_LAYER: buffer_append(out, frame->layer); break;
    case COLUMN_JANK_TYPE: buffer_append(out, frame->jank_type); break;
    case COLUMN_PRESENT_TYPE: buffer_append(out, frame->present_type); break;
    case COLUMN_ON_TIME_FINISH: put_flag(out, frame->on_time_finish); break;
    case COLUMN_STACK: buffer_append(out, sample->stack); break;
    case COLUMN_WEIGHT: put_int(out, sample->weight); break;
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
    case COLUMN_DUR: put_int(out, row->dur == ROW_OPEN ? ROW_NONE : row->dur); break;
    case COLUMN_CPU: put_int(out, cpu_of(row)); break;
    case COLUMN_STATE: buffer_append(out, row->state.state); break;
    case COLUMN_PRIO: put_int(out, row->state.prio); break;
    case COLUMN_WAKER: put_int(out, row->state.waker); break;
    case COLUMN_IRQ: put_flag(out, row->state.irq); break;
    case COLUMN_IO_WAIT: put_flag(out, row->state.io_wait); break;
    case COLUMN_BLOCKED_ON: buffer_append(out, source_text(formatter->source, row->state.blocked_on)); break;
    case COLUMN_DEPTH: put_int(out, row->slice.depth); break;
    case COLUMN_TRACK: buffer_append(out, row->slice.track); break;
    case COLUMN_PEER: put_int(out, row->slice.peer); break;
    case COLUMN_NAME:
        buffer_append(out, row->kind == KIND_SLICE ? row->slice.name : row->kind == KIND_META ? row->meta.name : row->loss.name);
        break;
    case COLUMN_VALUE:
        if (row->kind == KIND_LOSS)
            put_int(out, row->loss.value);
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
        put_piece(&formatter->rows, &piece, formatter->longest_template);
        put_cell(formatter, &formatter->rows, row, shape->holes.items[i]);
    }
    put_piece(&formatter->rows, &piece, formatter->longest_template);
}

// Each of these copies a piece, which is mostly a single tab, and fills the hole after it.

ALWAYS_INLINE void next_int(RowCursor *cursor, size_t move_size, int64_t value)
{
    copy_piece(cursor, move_size);
    if (value != ROW_NONE)
        cursor->at = format_int(cursor->at, value);
}

ALWAYS_INLINE void next_small_int(RowCursor *cursor, size_t move_size, int64_t value)
{
    copy_piece(cursor, move_size);
    if ((uint64_t)value <= 9)
        *cursor->at++ = (char)('0' + value);
    else if (value != ROW_NONE)
        cursor->at = format_int(cursor->at, value);
}

ALWAYS_INLINE void next_flag(RowCursor *cursor, Flag flag)
{
    copy_piece(cursor, TAB_MOVE_SIZE);
    *cursor->at = (char)flag;
    cursor->at += flag != FLAG_UNKNOWN;
}

ALWAYS_INLINE void next_text(RowCursor *cursor, size_t move_size, Text text)
{
    copy_piece(cursor, move_size);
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
    RowCursor cursor = {buffer_reserve(&formatter->rows, formatter->longest_template + text_size +
                                                             MOST_NUMBERS * FORMAT_ROOM),
                        piece};
    copy_piece(&cursor, TAB_MOVE_SIZE);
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
    copy_piece(&cursor, shape == SHAPE_RUNNING ? LONGEST_MOVE_SIZE : END_MOVE_SIZE);
    formatter->rows.size = (size_t)(cursor.at - formatter->rows.data);
}

ALWAYS_INLINE void put_row(RowFormatter *formatter, int number, const Row *row, bool may_be_usual)
{
    RowShape *shape = &formatter->shapes[number];
    uint32_t place = *ARRAY_AT(&shape->templates, row->owner);
    if (place == 0) {
        place = add_template(formatter, shape, row);
        *ARRAY_AT(&shape->templates, row->owner) = place;
    }
    const char *piece = formatter->templates.data + place - 1;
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
    for (int shape = 0; shape < ROW_SHAPE_COUNT; shape++) {
        free(formatter->shapes[shape].holes.items);
        free(formatter->shapes[shape].templates.items);
    }
    buffer_free(&formatter->templates);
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
