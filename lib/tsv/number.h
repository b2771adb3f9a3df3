// The numbers in a table's cells, plain or as a spreadsheet saved them: "1 234,5", "1,234.5".
// A cell that is no number, or could be two, is a failure that names it.
#ifndef TSV_NUMBER_H
#define TSV_NUMBER_H

#include "base/parse.h"
#include "tsv/reader.h"

enum { TSV_NUMBER_SIZE = 400 };

// The cell as a plain decimal, which is kept in `room`. It is empty if the cell is no number.
Text tsv_plain_number(TsvReader *table, int column, char room[TSV_NUMBER_SIZE]);

// The slow half of tsv_int and tsv_int_or. False if the cell is blank.
bool tsv_formatted_int(TsvReader *table, int column, int64_t *value);

_Noreturn void tsv_fail_empty(const TsvReader *table, int column);

static inline int64_t tsv_int_or(TsvReader *table, int column, int64_t missing)
{
    Text cell = tsv_cell(table, column);
    int64_t value;
    if (cell.size == 0)
        return missing;
    return parse_padded_int(cell, &value) || tsv_formatted_int(table, column, &value) ? value
                                                                                      : missing;
}

// An empty cell is a failure.
static inline __attribute__((always_inline)) int64_t tsv_int(TsvReader *table, int column)
{
    int64_t value;
    if (!parse_padded_int(tsv_cell(table, column), &value) &&
        !tsv_formatted_int(table, column, &value))
        tsv_fail_empty(table, column);
    return value;
}

// NAN if the cell is empty.
double tsv_number(TsvReader *table, int column);

// The same for a cell that may be text: returns NULL, or why it is no number ("is not ...").
const char *tsv_try_number(TsvReader *table, int column, double *value);

// Whether that reason is that the cell could be either of two numbers.
bool tsv_is_in_doubt(const char *fault);

#endif
