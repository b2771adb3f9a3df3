#include "plot/labels.h"

#include "stack/demangle.h"

static void append_cell(Buffer *out, const Sheet *sheet, size_t row, int column)
{
    const SheetCell *cell = sheet_cell(sheet, row, column);
    Text name = sheet->names.items[column];
    // On iOS, a launch's slice is its phase.
    if (cell->text.size == 0 || (text_is(name, "slice") && out->size > 0 &&
                                 text_ends_with(buffer_text(out), cell->text.data)))
        return;
    if (out->size > 0)
        buffer_append(out, TEXT(" · "));
    // A number alone does not say what it is.
    if (text_lists("cpu cluster frame pid tid counter_id", name))
        buffer_printf(out, "%s ", name.data);
    demangle_symbol(out, cell->text);
}

static bool rows_differ(const Sheet *sheet, int column)
{
    for (size_t row = 1; row < sheet->row_count; row++)
        if (!text_equal(sheet_cell(sheet, row, column)->text, sheet_cell(sheet, 0, column)->text))
            return true;
    return false;
}

Labels labels_make(const Plot *plot)
{
    const Sheet *sheet = plot->sheet;
    Labels labels = {.sheet = sheet};
    ARRAY(int) shared = {0};
    for (Text name, rest = text_of(plot->label); text_split(&rest, ' ', &name);) {
        int column = sheet_column(sheet, name);
        if (column != TSV_ABSENT && rows_differ(sheet, column))
            ARRAY_PUSH(&labels.columns, column);
        else if (column != TSV_ABSENT)
            ARRAY_PUSH(&shared, column);
    }
    bool are_alike = labels.columns.count == 0;
    for (size_t i = 0; i < shared.count; i++)
        if (are_alike)
            ARRAY_PUSH(&labels.columns, shared.items[i]);
        else
            append_cell(&labels.shared, sheet, 0, shared.items[i]);
    buffer_printf(&labels.title, "%s%s%s", plot->measure, labels.shared.size > 0 ? " · " : "",
                  buffer_string(&labels.shared));
    free(shared.items);
    return labels;
}

Text labels_of_row(Labels *labels, size_t row)
{
    labels->label.size = 0;
    for (size_t i = 0; i < labels->columns.count; i++)
        append_cell(&labels->label, labels->sheet, row, labels->columns.items[i]);
    return buffer_text(&labels->label);
}

ReadableUnit labels_unit(const Plot *plot, size_t row)
{
    Text measure = text_of(plot->measure);
    ReadableUnit unit = units_of_column(measure);
    if (unit.name.size > 0 || text_lists("count samples", measure))
        return unit;
    return units_readable(sheet_text(plot->sheet, row, "unit"));
}

void labels_free(Labels *labels)
{
    free(labels->columns.items);
    buffer_free(&labels->shared);
    buffer_free(&labels->title);
    buffer_free(&labels->label);
}
