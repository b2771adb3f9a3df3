#include "table/sheet.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "tsv/header.h"
#include "tsv/number.h"

static Text keep(Sheet *sheet, Text text)
{
    return intern_text(&sheet->texts, intern_add(&sheet->texts, text));
}

Sheet sheet_read(TsvReader *table)
{
    Sheet sheet = {0};
    sheet.file = keep(&sheet, text_of(tsv_file_name(table))).data;
    int width = tsv_column_count(table);
    for (int column = 0; column < width; column++) {
        tsv_column(table, tsv_column_name(table, column)); // refuses a name that is there twice
        ARRAY_PUSH(&sheet.names, keep(&sheet, text_of(tsv_column_name(table, column))));
    }
    for (; tsv_next(table); sheet.row_count++) {
        const char *file = keep(&sheet, text_of(tsv_file_name(table))).data;
        ARRAY_PUSH(&sheet.origins, (SheetOrigin){file, tsv_line_number(table)});
        for (int column = 0; column < width; column++) {
            SheetCell cell = {.text = keep(&sheet, tsv_trimmed(table, column))};
            cell.fault = tsv_try_number(table, column, &cell.number);
            ARRAY_PUSH(&sheet.cells, cell);
        }
    }
    tsv_close(table);
    return sheet;
}

Sheet sheet_read_file(const char *path)
{
    return sheet_read(tsv_open_file(path));
}

Sheet sheet_read_if_there(const char *path)
{
    return access(path, F_OK) == 0 ? sheet_read_file(path) : (Sheet){0};
}

int sheet_column(const Sheet *sheet, Text name)
{
    for (size_t column = 0; column < sheet->names.count && name.size > 0; column++)
        if (text_equal(sheet->names.items[column], name))
            return (int)column;
    return TSV_ABSENT;
}

int sheet_require(const Sheet *sheet, Text typed, const char *remedy)
{
    Buffer text = {0};
    header_append_name(&text, typed);
    int column = sheet_column(sheet, buffer_text(&text));
    buffer_free(&text);
    if (column != TSV_ABSENT)
        return column;
    for (size_t i = 0; i < sheet->names.count; i++)
        buffer_append_listed(&text, text_head(sheet->names.items[i], 60));
    fail("%s: the table has no column '%.*s' (it has %.1000s); %s", sheet->file, TEXT_ARGS(typed),
         buffer_string(&text), remedy);
}

bool sheet_has(const Sheet *sheet, const char *names)
{
    Text name;
    for (Text rest = text_of(names); text_split(&rest, ' ', &name);)
        if (sheet_column(sheet, name) == TSV_ABSENT)
            return false;
    return true;
}

bool sheet_column_has_text(const Sheet *sheet, int column)
{
    for (size_t row = 0; row < sheet->row_count; row++)
        if (sheet_cell(sheet, row, column)->fault)
            return true;
    return false;
}

const SheetCell *sheet_cell(const Sheet *sheet, size_t row, int column)
{
    static const SheetCell empty = {{"", 0}, NAN, NULL};
    if (column == TSV_ABSENT)
        return &empty;
    return &sheet->cells.items[row * sheet->names.count + (size_t)column];
}

Text sheet_text(const Sheet *sheet, size_t row, const char *name)
{
    return sheet_cell(sheet, row, sheet_column(sheet, text_of(name)))->text;
}

double sheet_number_at(const Sheet *sheet, size_t row, int column)
{
    const SheetCell *cell = sheet_cell(sheet, row, column);
    if (cell->fault)
        sheet_fail(sheet, row, "'%.*s' in column %.*s %s", TEXT_ARGS(cell->text),
                   TEXT_ARGS(sheet->names.items[column]), cell->fault);
    return cell->number;
}

double sheet_number(const Sheet *sheet, size_t row, const char *name)
{
    return sheet_number_at(sheet, row, sheet_column(sheet, text_of(name)));
}

double sheet_required_number(const Sheet *sheet, size_t row, const char *name)
{
    double value = sheet_number(sheet, row, name);
    if (!(fabs(value) < 1e30))
        sheet_fail(sheet, row, "column %s needs a number below 1e30 here; correct the cell", name);
    return value;
}

void sheet_fail(const Sheet *sheet, size_t row, const char *format, ...)
{
    char message[FAIL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    SheetOrigin origin = sheet->origins.items[row];
    fail("%s:%" PRIu64 ": %s", origin.file, origin.line, message);
}

void sheet_free(Sheet *sheet)
{
    free(sheet->names.items);
    free(sheet->cells.items);
    free(sheet->origins.items);
    intern_free(&sheet->texts);
    *sheet = (Sheet){0};
}
