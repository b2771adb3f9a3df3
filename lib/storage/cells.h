// Builds the cells that a slice, frame or sample keeps beside its row.
#ifndef STORAGE_CELLS_H
#define STORAGE_CELLS_H

#include "base/format.h"
#include "tsv/escape.h"

static inline Buffer *cells_start(Buffer *cells)
{
    cells->size = 0;
    return cells;
}

// Ends a cell whose escaped text the caller appended.
static inline void cells_end_cell(Buffer *cells)
{
    buffer_append_char(cells, '\t');
}

static inline void cells_add_text(Buffer *cells, Text raw)
{
    if (raw.size > 0)
        tsv_escape(cells, raw);
    cells_end_cell(cells);
}

static inline void cells_add_int(Buffer *cells, int64_t value)
{
    cells->size = (size_t)(format_int(buffer_reserve(cells, FORMAT_ROOM), value) - cells->data);
    cells_end_cell(cells);
}

// Leaves the cell open.
static inline void cells_append_hex(Buffer *cells, uint64_t value)
{
    cells->size = (size_t)(format_hex(buffer_reserve(cells, FORMAT_ROOM), value) - cells->data);
}

static inline Text cells_text(const Buffer *cells)
{
    return (Text){cells->data, cells->size - 1};
}

#endif
