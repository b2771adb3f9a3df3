#include "perfetto/table/rows.h"

#include <unistd.h>

#include "base/file.h"

_Static_assert(sizeof(Row) == 32, "a trace has millions of rows");

Rows rows_make(Kinds wanted)
{
    return (Rows){.wanted = wanted,
                  .ring = memory_resize(NULL, ROWS_RING_SIZE, sizeof(Row)),
                  .next = 1,
                  .oldest = 1,
                  .first_ts = INT64_MAX};
}

void rows_free(Rows *rows)
{
    if (rows->oldest > 1)
        close(rows->descriptor);
    free(rows->ring);
    spool_free(&rows->texts);
}

static uint64_t offset_of(RowId id)
{
    return (id - 1) * sizeof(Row);
}

void rows_spill(Rows *rows)
{
    if (rows->oldest == 1)
        rows->descriptor = file_open_temporary();
    file_write_temporary(rows->descriptor, offset_of(rows->oldest), rows_edit(rows, rows->oldest),
                         ROWS_BLOCK_SIZE * sizeof(Row));
    rows->oldest += ROWS_BLOCK_SIZE;
}

Row *rows_recall(Rows *rows, RowId id)
{
    if (id == rows->recalled_id)
        return &rows->recalled;
    if (rows->recalled_id)
        file_write_temporary(rows->descriptor, offset_of(rows->recalled_id), &rows->recalled,
                             sizeof(Row));
    rows->recalled_id = id;
    if (id)
        file_read_at(rows->descriptor, offset_of(id), &rows->recalled, sizeof(Row));
    return &rows->recalled;
}

RowId rows_add_with_text(Rows *rows, Row row, Text cells)
{
    if (cells.size > ROW_MAX_TEXT_SIZE)
        fail("a name or a stack in the trace is longer than the limit of %d MB",
             ROW_MAX_TEXT_SIZE >> 20);
    row.text_size = (uint32_t)cells.size;
    RowId id = rows_add(rows, row);
    if (id)
        spool_append(&rows->texts, cells);
    return id;
}

size_t rows_read(Rows *rows, RowId first, Row *block)
{
    rows_recall(rows, 0);
    size_t count = MIN(rows->next - first, ROWS_BLOCK_SIZE);
    if (first < rows->oldest)
        file_read_at(rows->descriptor, offset_of(first), block, count * sizeof(Row));
    else
        memcpy(block, rows_edit(rows, first), count * sizeof(Row));
    return count;
}
