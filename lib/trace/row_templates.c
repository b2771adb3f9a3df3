#include "trace/row_templates.h"

// Templates are made again after this many bytes of them, so that memory stays bounded.
enum { MAX_TEMPLATES_SIZE = 2 << 20 };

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

RowTemplates row_templates_make(const Source *source, const Columns *columns)
{
    RowTemplates templates = {.source = source, .columns = columns};
    for (int shape = 0; shape < ROW_SHAPE_COUNT; shape++)
        templates.shapes[shape] = shape_make(shape, columns);
    return templates;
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
    row_put_int(out, column == COLUMN_PID   ? task.pid
                     : column == COLUMN_TID ? task.tid
                     : column == COLUMN_CPU ? series.cpu
                     : column == COLUMN_UID ? series.uid
                     : column == COLUMN_ID  ? series.id
                                            : ROW_NONE);
}

uint32_t row_templates_add(RowTemplates *templates, const RowShape *shape, const Row *row)
{
    Buffer *out = &templates->bytes;
    if (out->size > MAX_TEMPLATES_SIZE) {
        out->size = 0;
        for (int i = 0; i < ROW_SHAPE_COUNT; i++)
            templates->shapes[i].places.count = 0;
    }
    size_t start = out->size;
    const Columns *columns = templates->columns;
    for (size_t i = 0, piece = start; i <= columns->count; i++) {
        if (out->size == piece)
            buffer_append(out, (Text){(const char *)&(uint32_t){0}, sizeof(uint32_t)});
        if (i > 0)
            buffer_append_char(out, i < columns->count ? '\t' : '\n');
        if (i < columns->count && shape->fixed >> columns->items[i] & 1)
            put_fixed_cell(out, templates->source, row, columns->items[i]);
        if (i == columns->count || shape->varying >> columns->items[i] & 1) {
            uint32_t size = (uint32_t)(out->size - piece - sizeof size);
            memcpy(out->data + piece, &size, sizeof size);
            piece = out->size;
        }
    }
    buffer_reserve(out, LONGEST_MOVE_SIZE);
    templates->longest = MAX(templates->longest, out->size - start);
    return (uint32_t)start + 1;
}

void row_templates_free(RowTemplates *templates)
{
    for (int shape = 0; shape < ROW_SHAPE_COUNT; shape++) {
        free(templates->shapes[shape].holes.items);
        free(templates->shapes[shape].places.items);
    }
    buffer_free(&templates->bytes);
}
