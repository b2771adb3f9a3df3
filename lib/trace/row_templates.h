// Most cells of a row are the same in all rows of its thread or series. So those are formatted
// once, as a template, and only the others are filled in.
#ifndef TRACE_ROW_TEMPLATES_H
#define TRACE_ROW_TEMPLATES_H

#include "base/format.h"
#include "trace/source.h"

// A template is pieces of text, each after its size. Most fit in one move of a fixed size: a few
// tabs, the tabs that end a row, the names of a task, or those names and the end of the row.
enum { TAB_MOVE_SIZE = 16, END_MOVE_SIZE = 48, TASK_MOVE_SIZE = 80, LONGEST_MOVE_SIZE = 128 };

// A kind, or one of the two commonest states, in which fewer cells vary.
enum { SHAPE_RUNNING = KIND_COUNT, SHAPE_WOKEN, ROW_SHAPE_COUNT };

typedef struct {
    uint64_t fixed, varying; // a bit for each Column
    Columns holes;           // the varying ones, as they are printed
    bool is_usual;           // the holes are all of them, in their usual order
    ARRAY(uint32_t) places;  // by owner: where its template is, from 1
} RowShape;

typedef struct {
    const Source *source;
    const Columns *columns;
    RowShape shapes[ROW_SHAPE_COUNT];
    Buffer bytes;
    size_t longest;
} RowTemplates;

RowTemplates row_templates_make(const Source *source, const Columns *columns);
uint32_t row_templates_add(RowTemplates *templates, const RowShape *shape, const Row *row);
void row_templates_free(RowTemplates *templates);

// The first piece of the row's template. It is valid until the next call.
ALWAYS_INLINE const char *row_templates_get(RowTemplates *templates, int number, const Row *row)
{
    RowShape *shape = &templates->shapes[number];
    uint32_t place = *ARRAY_AT(&shape->places, row->owner);
    if (place == 0) {
        place = row_templates_add(templates, shape, row);
        *ARRAY_AT(&shape->places, row->owner) = place;
    }
    return templates->bytes.data + place - 1;
}

// A row that is being written, into room that was reserved for all of it.
typedef struct {
    char *at;
    const char *piece;
} RowCursor;

ALWAYS_INLINE void row_copy_piece(RowCursor *cursor, size_t move_size)
{
    uint32_t size;
    memcpy(&size, cursor->piece, sizeof size);
    const char *piece = cursor->piece + sizeof size;
    memcpy(cursor->at, piece, move_size);
    if (__builtin_expect(size > move_size, 0))
        memcpy(cursor->at, piece, size);
    *cursor = (RowCursor){cursor->at + size, piece + size};
}

ALWAYS_INLINE void row_put_int(Buffer *out, int64_t value)
{
    if (value != ROW_NONE)
        out->size = (size_t)(format_int(buffer_reserve(out, FORMAT_ROOM), value) - out->data);
}

#endif
