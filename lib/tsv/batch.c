#include "tsv/batch.h"

// Whether each line has a cell for every column.
static bool is_sound(const Batch *batch, Text text, CellCount count)
{
    for (size_t line = 1; line <= count.lines; line++)
        if (line * batch->table.width > count.cells ||
            text.data[batch->starts[line * batch->table.width] - 1] != '\n')
            return false;
    return true;
}

static inline int kind_of(Batch *batch, Text cell)
{
    size_t size = batch->table.has_kinds ? cell.size : 1;
    if (size - 1 >= sizeof(uint64_t) || cell.data[0] == 0)
        return batch->table.kind_of(batch->table.context, cell);
    uint64_t letters;
    memcpy(&letters, cell.data, sizeof letters);
    letters <<= 64 - 8 * size;
    size_t slot = letters * 0x9e3779b97f4a7c15U >> 56;
    if (batch->known[slot].letters != letters) {
        batch->known[slot].letters = letters;
        batch->known[slot].kind = batch->table.kind_of(batch->table.context, cell);
    }
    return batch->known[slot].kind;
}

BatchCount batch_read(Batch *batch, Text text, bool has_quoted_field)
{
    CellCount count = cells_find(text, batch->starts);
    size_t width = batch->table.width;
    size_t lines = !has_quoted_field && is_sound(batch, text, count) ? count.lines : 0;
    BatchRow *row = batch->rows;
    size_t line = 0;
    for (; line < lines; line++) {
        size_t cell = line * width;
        const uint32_t *start = batch->starts + cell;
        int kind = kind_of(batch, (Text){text.data + start[0], start[1] - start[0] - 1});
        if (kind == BATCH_NEEDS_CARE)
            break;
        *row = (BatchRow){(uint32_t)cell, kind};
        row += kind != TSV_SKIP; // a branch would be mispredicted
    }
    batch->end = row;
    return (BatchCount){count.lines, line, batch->starts[line * width]};
}
