// Writes the cells of one row and skips the other columns.
#ifndef PERFETTO_TABLE_PEN_H
#define PERFETTO_TABLE_PEN_H

#include "base/format.h"
#include "base/intern.h"
#include "perfetto/table/layout.h"

// What a row takes beside its texts: its numbers, its tabs, and what whole moves write past it.
enum { PEN_ROOM = 1024, PEN_TABS = 48 };
_Static_assert((int)COLUMN_COUNT <= (int)PEN_TABS, "one move writes any run of tabs");

typedef struct {
    char *at;
    const uint8_t *places;
    size_t place; // of the cell that is being written
} Pen;

// Starts a row at the end of `out`, with room for texts of `text_size`.
static inline Pen pen_start(Buffer *out, const Layout *layout, size_t text_size)
{
    return (Pen){buffer_reserve(out, text_size + PEN_ROOM), layout->places, 0};
}

// Goes on to a later column, which the header has.
static inline void pen_move(Pen *pen, Column column)
{
    memset(pen->at, '\t', PEN_TABS);
    pen->at += pen->places[column] - pen->place;
    pen->place = pen->places[column];
}

static inline void pen_write(Pen *pen, Text text)
{
    memcpy(pen->at, text.data, text.size);
    pen->at += text.size;
}

// For a text that an Intern keeps: moves of a fixed size cost less than a call of memcpy.
static inline void pen_write_kept(Pen *pen, Text text)
{
    for (size_t done = 0; done < text.size; done += INTERN_PADDING)
        memcpy(pen->at + done, text.data + done, INTERN_PADDING);
    pen->at += text.size;
}

// Tells the pen that what it wrote held the cells up to `column`.
static inline void pen_reach(Pen *pen, Column column)
{
    pen->place = pen->places[column];
}

// It leaves out an empty cell, whose column the header may lack.
static inline void pen_put(Pen *pen, Column column, Text cell)
{
    if (cell.size == 0)
        return;
    pen_move(pen, column);
    pen_write(pen, cell);
}

static inline void pen_put_int(Pen *pen, Column column, int64_t value)
{
    pen_move(pen, column);
    pen->at = format_int(pen->at, value);
}

static inline void pen_put_known(Pen *pen, Column column, int64_t value, bool is_known)
{
    if (is_known)
        pen_put_int(pen, column, value);
}

static inline void pen_end_row(Pen *pen, Buffer *out)
{
    pen_move(pen, COLUMN_COUNT);
    pen->at[-1] = '\n';
    out->size = (size_t)(pen->at - out->data);
}

#endif
