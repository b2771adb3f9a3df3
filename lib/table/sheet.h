// A whole table in memory, for summaries and other small tables.
#ifndef TABLE_SHEET_H
#define TABLE_SHEET_H

#include "base/intern.h"
#include "tsv/reader.h"

typedef struct {
    Text text;         // with its escapes and a terminator, and without spaces around it
    double number;     // NAN if it is empty or text
    const char *fault; // why a text is no number
} SheetCell;

typedef struct {
    const char *file;
    uint64_t line;
} SheetOrigin;

// {0} is a sheet without columns or rows.
typedef struct {
    const char *file; // the first one
    ARRAY(Text) names;
    size_t row_count;
    ARRAY(SheetCell) cells;
    ARRAY(SheetOrigin) origins;
    Intern texts;
} Sheet;

// Reads the rest of `table`, and closes it.
Sheet sheet_read(TsvReader *table);
Sheet sheet_read_file(const char *path);

// {0} if there is no such file.
Sheet sheet_read_if_there(const char *path);

// The column of that name, as the reader spells it, or TSV_ABSENT.
int sheet_column(const Sheet *sheet, Text name);

// The same for a name that a person typed, or a failure that lists the columns.
int sheet_require(const Sheet *sheet, Text typed, const char *remedy);

// Whether it has each of these columns, which are separated by spaces.
bool sheet_has(const Sheet *sheet, const char *names);

// Whether a cell of the column is neither empty nor a number.
bool sheet_column_has_text(const Sheet *sheet, int column);

// The cell of an absent column is empty.
const SheetCell *sheet_cell(const Sheet *sheet, size_t row, int column);
Text sheet_text(const Sheet *sheet, size_t row, const char *name);

// NAN if the cell is empty. A text is a failure that names the cell.
double sheet_number_at(const Sheet *sheet, size_t row, int column);
double sheet_number(const Sheet *sheet, size_t row, const char *name);

// The same, where an empty cell or an absurd size is a failure too.
double sheet_required_number(const Sheet *sheet, size_t row, const char *name);

// Fails with the file and line of the row.
_Noreturn void sheet_fail(const Sheet *sheet, size_t row, const char *format, ...) PRINTF_LIKE(3);

void sheet_free(Sheet *sheet);

#endif
