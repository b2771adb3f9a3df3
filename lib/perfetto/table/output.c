#include "perfetto/table/output.h"

#include "tsv/writer.h"

static void write_picked(const Layout *layout, Text row)
{
    Text cells[COLUMN_COUNT] = {0};
    for (size_t place = 0; place < COLUMN_COUNT && text_split(&row, '\t', &cells[place]);)
        place++;
    size_t size = 0;
    for (size_t i = 0; i < layout->picked.count; i++)
        size += cells[layout->places[layout->picked.items[i]]].size + 1;
    Pen pen = {.at = tsv_reserve_rows(size)};
    for (size_t i = 0; i < layout->picked.count; i++) {
        pen_write(&pen, cells[layout->places[layout->picked.items[i]]]);
        *pen.at++ = i + 1 < layout->picked.count ? '\t' : '\n';
    }
    tsv_commit_rows(pen.at);
}

void output_rows(const Layout *layout, Text rows)
{
    if (layout->picked.count == 0) {
        tsv_write_bytes(rows);
        return;
    }
    for (Text row; rows.size > 0 && text_split(&rows, '\n', &row);)
        write_picked(layout, row);
}

void output_header(const Layout *layout)
{
    Buffer header = {0};
    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (layout_has(layout, column))
            buffer_printf(&header, "%s\t", layout_column_name(column));
    header.data[header.size - 1] = '\n';
    tsv_begin();
    output_rows(layout, buffer_text(&header));
    buffer_free(&header);
}
