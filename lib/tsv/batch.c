#include "tsv/batch.h"

// Whether each line has a cell for every column.
static bool is_sound(const Batch *batch, Text text, CellCount count)
{
    size_t width = batch->table.width;
    if (count.lines * width > count.cells)
        return false;
    int differs = 0;
    for (size_t cell = width; cell <= count.lines * width; cell += width)
        differs |= (uint8_t)text.data[batch->starts[cell] - 1] ^ '\n';
    return !differs;
}

static __attribute__((noinline)) int learn_kind(Batch *batch, Text cell, uint64_t letters,
                                                size_t slot)
{
    batch->known[slot].letters = letters;
    return batch->known[slot].kind = batch->table.kind_of(batch->table.context, cell);
}

// `size` is that of the part of the cell that decides.
ALWAYS_INLINE int kind_of(Batch *batch, Text cell, size_t size)
{
    if (size - 1 >= sizeof(uint64_t) || cell.data[0] == 0)
        return batch->table.kind_of(batch->table.context, cell);
    uint64_t letters;
    memcpy(&letters, cell.data, sizeof letters);
    letters <<= 64 - 8 * size;
    size_t slot = letters * 0x9e3779b97f4a7c15U >> 56;
    return batch->known[slot].letters == letters ? batch->known[slot].kind
                                                 : learn_kind(batch, cell, letters, slot);
}

// Returns the first cell of the line at which it stopped.
ALWAYS_INLINE size_t list_rows(Batch *batch, const char *text, size_t cell_count, bool has_kinds)
{
    size_t width = batch->table.width;
    BatchRow *row = batch->rows;
    size_t cell = 0;
    for (; cell < cell_count; cell += width) {
        const uint32_t *start = batch->starts + cell;
        Text first = {text + start[0], start[1] - start[0] - 1};
        int kind = kind_of(batch, first, has_kinds ? first.size : 1);
        if (kind == BATCH_NEEDS_CARE)
            break;
        *row = (BatchRow){(uint32_t)cell, kind};
        row += kind != TSV_SKIP; // a branch would be mispredicted
    }
    batch->end = row;
    return cell;
}

BatchCount batch_read(Batch *batch, Text text, bool has_quoted_field)
{
    CellCount count = cells_find(text, batch->starts);
    size_t width = batch->table.width;
    size_t cells = !has_quoted_field && is_sound(batch, text, count) ? count.lines * width : 0;
    size_t stop = batch->table.has_kinds ? list_rows(batch, text.data, cells, true)
                                         : list_rows(batch, text.data, cells, false);
    return (BatchCount){count.lines, stop ? stop / width : 0, batch->starts[stop]};
}
