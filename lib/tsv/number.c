#include "tsv/number.h"

#include <math.h>

#include "base/memory.h"

// A number taken apart. Marks are what stands between runs of digits: '.', ',' or, for any
// kind of space and the apostrophe, ' '.
typedef struct {
    bool negative;
    Text runs[12];
    char marks[12]; // marks[N] follows runs[N]
    size_t run_count;
    Text exponent;
} Parts;

static _Noreturn void fail_cell(const TsvReader *table, int column, const char *problem)
{
    tsv_fail(table, "'%.*s' in column %s %s", TEXT_ARGS(tsv_cell(table, column)),
             tsv_column_name(table, column), problem);
}

void tsv_fail_empty(const TsvReader *table, int column)
{
    tsv_fail(table, "column %s is empty; this row needs a number there",
             tsv_column_name(table, column));
}

static char take_mark(Text *rest)
{
    if (text_skip(rest, "."))
        return '.';
    if (text_skip(rest, ","))
        return ',';
    bool spaced = text_skip(rest, " ") || text_skip(rest, "'") || text_skip(rest, "\xc2\xa0") ||
                  text_skip(rest, "\xe2\x80\xaf") || text_skip(rest, "\xe2\x80\x99");
    return spaced ? ' ' : 0;
}

static bool take_apart(Text rest, Parts *parts)
{
    *parts = (Parts){0};
    parts->negative =
        !text_skip(&rest, "+") && (text_skip(&rest, "-") || text_skip(&rest, "\xe2\x88\x92"));
    do {
        size_t size = 0;
        while (size < rest.size && rest.data[size] >= '0' && rest.data[size] <= '9')
            size++;
        if (parts->run_count == COUNT_OF(parts->runs))
            return false;
        parts->runs[parts->run_count] = text_head(rest, size);
        rest = text_from(rest, size);
    } while ((parts->marks[parts->run_count++] = take_mark(&rest)));
    parts->exponent = rest;
    return true;
}

// Whether the first `count` runs are the groups of one whole number, as in 1,234,567.
static bool are_groups(const Parts *parts, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (parts->runs[i].size != 3 || parts->marks[i - 1] != parts->marks[0])
            return false;
    Text first = parts->runs[0];
    return count == 1 || (first.size >= 1 && first.size <= 3 && first.data[0] != '0');
}

// Which mark of "1,234" or "1.234" is the decimal one, going by the rest of the file.
static char decimal_mark_in_doubt(TsvReader *table, int column, char mark)
{
    if (table->decimal_mark == mark || (!table->decimal_mark && mark == '.') ||
        (!table->decimal_mark && table->separator == ';'))
        return mark;
    if (table->decimal_mark == '.' && table->separator != ';')
        return '.';
    fail_cell(table, column,
              "could have decimals or grouped thousands; save the table without grouping, "
              "and with a decimal point");
}

// How many runs make the whole part, or 0 if the marks make no sense.
static size_t whole_runs(TsvReader *table, int column, const Parts *parts, bool is_integer)
{
    size_t count = parts->run_count;
    if (count == 1)
        return 1;
    char last = parts->marks[count - 2];
    bool could_group = are_groups(parts, count);
    bool could_divide =
        last != ' ' && are_groups(parts, count - 1) && (count == 2 || parts->marks[0] != last);
    if (could_group && could_divide && parts->exponent.size == 0) {
        // "1,234" is no whole number with a decimal comma, but "1,000" would be one.
        if (is_integer && last == ',' && table->separator != ';' && table->decimal_mark != ',')
            return count;
        could_divide = decimal_mark_in_doubt(table, column, last) == last;
    }
    if (could_divide)
        table->decimal_mark = last;
    return could_divide ? count - 1 : could_group ? count : 0;
}

static char *append(char *out, Text text)
{
    memcpy(out, text.data, text.size);
    return out + text.size;
}

static Text plain_number(TsvReader *table, int column, bool is_integer, char *room)
{
    Text cell = tsv_trimmed(table, column);
    Parts parts;
    if (cell.size == 0 || cell.size >= TSV_NUMBER_SIZE || !take_apart(cell, &parts) ||
        (parts.exponent.size > 0 && (parts.exponent.data[0] | 0x20) != 'e'))
        return TEXT("");
    size_t whole = whole_runs(table, column, &parts, is_integer);
    char *out = append(room, text_of(parts.negative ? "-" : ""));
    for (size_t i = 0; i < parts.run_count; i++)
        out = append(append(out, text_of(i == whole ? "." : "")), parts.runs[i]);
    Text plain = {room, (size_t)(append(out, parts.exponent) - room)};
    double value;
    return whole > 0 && parse_double(plain, &value) ? plain : TEXT("");
}

Text tsv_plain_number(TsvReader *table, int column, char room[TSV_NUMBER_SIZE])
{
    return plain_number(table, column, false, room);
}

bool tsv_formatted_int(TsvReader *table, int column, int64_t *value)
{
    if (tsv_trimmed(table, column).size == 0)
        return false;
    char room[TSV_NUMBER_SIZE];
    Text plain = plain_number(table, column, true, room);
    if (text_contains(plain, "e") || text_contains(plain, "E"))
        fail_cell(table, column,
                  "was rounded by a spreadsheet; format the column as a number with all its "
                  "digits, and save it again");
    size_t point = text_find(plain, ".");
    while (point < plain.size && (plain.size == point + 1 || text_ends_with(plain, "0")))
        plain.size--;
    if (!parse_int(plain, value))
        fail_cell(table, column, "is not a whole number of 64 bits; correct the cell");
    return true;
}

double tsv_number(TsvReader *table, int column)
{
    Text cell = tsv_cell(table, column);
    double value;
    if (table->separator == '\t' && table->decimal_mark != ',' && parse_double(cell, &value))
        return value;
    if (text_trim(cell).size == 0)
        return NAN;
    char room[TSV_NUMBER_SIZE];
    if (!parse_double(tsv_plain_number(table, column, room), &value))
        fail_cell(table, column, "is not a number; correct the cell, or leave it empty");
    return value;
}
