#include "tsv/number.h"

#include <math.h>

#include "tsv/numeral.h"

static const char not_a_number[] = "is not a number; correct the cell, or leave it empty";
static const char in_doubt[] = "could have decimals or grouped thousands; save the table without "
                               "grouping, or add a 0 to the decimals";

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

// The decimal mark of a file that has "1,234" or "1.234" with this mark, or 0 if it is in doubt.
static char decimal_mark_beside(const TsvReader *table, char mark)
{
    char usual = table->separator == ';' ? ',' : '.';
    bool is_shown = table->decimal_mark && table->decimal_mark != BOTH_MARKS;
    if (mark == (is_shown ? table->decimal_mark : usual))
        return mark;
    return table->decimal_mark == '.' && table->separator != ';' ? '.' : 0;
}

// Finds how many runs make the whole part. Returns NULL, or what is wrong with the marks.
static const char *find_whole_runs(TsvReader *table, const Numeral *parts, bool is_integer,
                                   size_t *whole)
{
    *whole = parts->run_count;
    bool could_group = numeral_has_groups(parts, parts->run_count);
    // After a timestamp such as "1.200.000", the cell "400.000" must not pass for 400.
    if (is_integer && could_group && parts->run_count > 2 && parts->marks[0] == '.')
        table->decimal_mark = numeral_add_mark(table->decimal_mark, ',');
    if (!numeral_may_have_decimals(parts))
        return could_group ? NULL : not_a_number;
    char last = numeral_last_mark(parts);
    if (could_group && parts->exponent.size == 0) {
        // "1,234" is no whole number with a decimal comma, but "1,000" would be one.
        if (is_integer && last == ',' && table->separator != ';' && table->decimal_mark != ',')
            return NULL;
        if (is_integer && last == '.' && table->separator != ';' && !table->decimal_mark)
            return in_doubt; // "4.000"
        char mark = decimal_mark_beside(table, last);
        if (mark != last)
            return mark ? NULL : in_doubt;
    }
    table->decimal_mark = numeral_add_mark(table->decimal_mark, last);
    *whole = parts->run_count - 1;
    return NULL;
}

static char *append(char *out, Text text)
{
    memcpy(out, text.data, text.size);
    return out + text.size;
}

typedef struct {
    const char *fault; // NULL if the cell is a number
    Text plain;
    double value;
} ParsedCell;

static ParsedCell read_number(TsvReader *table, int column, bool is_integer, char *room)
{
    ParsedCell none = {not_a_number, TEXT(""), NAN};
    Text cell = tsv_trimmed(table, column);
    Numeral parts;
    size_t whole;
    if (cell.size == 0 || cell.size >= TSV_NUMBER_SIZE || !numeral_parse(cell, &parts) ||
        (parts.exponent.size > 0 && (parts.exponent.data[0] | 0x20) != 'e'))
        return none;
    char mark_before = table->decimal_mark;
    const char *fault = find_whole_runs(table, &parts, is_integer, &whole);
    char *out = append(room, text_of(parts.negative ? "-" : ""));
    for (size_t i = 0; i < parts.run_count; i++)
        out = append(append(out, text_of(i == whole ? "." : "")), parts.runs[i]);
    ParsedCell reading = {.plain = {room, (size_t)(append(out, parts.exponent) - room)}};
    if (!fault && parse_double(reading.plain, &reading.value))
        return reading;
    table->decimal_mark = mark_before; // a text such as "," shows nothing
    none.fault = fault ? fault : not_a_number;
    return none;
}

static Text plain_number(TsvReader *table, int column, bool is_integer, char *room)
{
    ParsedCell reading = read_number(table, column, is_integer, room);
    if (reading.fault == in_doubt)
        fail_cell(table, column, in_doubt);
    return reading.plain;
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

// The short way for a cell of up to 6 digits, a point, and up to 9 more, as Instruments writes
// them.
static inline bool parse_fixed(Text cell, double *value)
{
    static const uint32_t powers[] = {1,      10,      100,      1000,      10000,
                                      100000, 1000000, 10000000, 100000000, 1000000000};
    size_t point = 0;
    while (point < cell.size && point < 7 && cell.data[point] != '.')
        point++;
    size_t decimals = cell.size - point - 1;
    if (point - 1 >= 6 || decimals - 1 >= 9)
        return false;
    uint64_t whole = parse_padded_digits(cell.data, point);
    uint64_t first = parse_padded_digits(cell.data + point + 1, MIN(decimals, 8));
    uint64_t ninth = decimals == 9 ? (uint64_t)(cell.data[cell.size - 1] - '0') : 0;
    if (whole == UINT64_MAX || first == UINT64_MAX || ninth > 9)
        return false;
    // Both numbers are exact, so the one division rounds correctly.
    uint64_t digits = whole * powers[decimals] + (decimals == 9 ? first * 10 + ninth : first);
    *value = (double)(int64_t)digits / powers[decimals];
    return true;
}

const char *tsv_try_number(TsvReader *table, int column, double *value)
{
    Text cell = tsv_cell(table, column);
    if (table->separator == '\t' && table->decimal_mark != ',' &&
        (parse_fixed(cell, value) || parse_double(cell, value)))
        return NULL;
    char room[TSV_NUMBER_SIZE];
    ParsedCell reading = read_number(table, column, false, room);
    *value = reading.value;
    return text_trim(cell).size == 0 ? NULL : reading.fault;
}

bool tsv_is_in_doubt(const char *fault)
{
    return fault == in_doubt;
}

double tsv_number(TsvReader *table, int column)
{
    double value;
    const char *fault = tsv_try_number(table, column, &value);
    if (fault)
        fail_cell(table, column, fault);
    return value;
}
