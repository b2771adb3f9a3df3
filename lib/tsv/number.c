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

// Cells have shown either decimal mark, as when one of them is a name such as "0,1".
enum { BOTH_MARKS = '?' };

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

static char last_mark(const Parts *parts)
{
    return parts->marks[parts->run_count - 2];
}

// Whether the last of several runs could be decimals.
static bool could_have_decimals(const Parts *parts)
{
    size_t count = parts->run_count;
    return count > 1 && last_mark(parts) != ' ' && are_groups(parts, count - 1) &&
           (count == 2 || parts->marks[0] != last_mark(parts));
}

static char with_mark(char seen, char mark)
{
    return (char)(!seen || seen == mark ? mark : BOTH_MARKS);
}

char tsv_note_decimal_mark(char seen, Text cell, bool is_percent)
{
    Parts parts;
    if (!take_apart(text_trim(cell), &parts) || parts.exponent.size > 0 ||
        parts.runs[parts.run_count - 1].size == 0 || !could_have_decimals(&parts) ||
        (!is_percent && are_groups(&parts, parts.run_count)))
        return seen;
    return with_mark(seen, last_mark(&parts));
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
static const char *find_whole_runs(TsvReader *table, const Parts *parts, bool is_integer,
                                   size_t *whole)
{
    *whole = parts->run_count;
    bool could_group = are_groups(parts, parts->run_count);
    // After a timestamp such as "1.200.000", the cell "400.000" must not pass for 400.
    if (is_integer && could_group && parts->run_count > 2 && parts->marks[0] == '.')
        table->decimal_mark = with_mark(table->decimal_mark, ',');
    if (!could_have_decimals(parts))
        return could_group ? NULL : not_a_number;
    char last = last_mark(parts);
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
    table->decimal_mark = with_mark(table->decimal_mark, last);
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
} Reading;

static Reading read_number(TsvReader *table, int column, bool is_integer, char *room)
{
    Reading none = {not_a_number, TEXT(""), NAN};
    Text cell = tsv_trimmed(table, column);
    Parts parts;
    size_t whole;
    if (cell.size == 0 || cell.size >= TSV_NUMBER_SIZE || !take_apart(cell, &parts) ||
        (parts.exponent.size > 0 && (parts.exponent.data[0] | 0x20) != 'e'))
        return none;
    char mark_before = table->decimal_mark;
    const char *fault = find_whole_runs(table, &parts, is_integer, &whole);
    char *out = append(room, text_of(parts.negative ? "-" : ""));
    for (size_t i = 0; i < parts.run_count; i++)
        out = append(append(out, text_of(i == whole ? "." : "")), parts.runs[i]);
    Reading reading = {.plain = {room, (size_t)(append(out, parts.exponent) - room)}};
    if (!fault && parse_double(reading.plain, &reading.value))
        return reading;
    table->decimal_mark = mark_before; // a text such as "," shows nothing
    none.fault = fault ? fault : not_a_number;
    return none;
}

static Text plain_number(TsvReader *table, int column, bool is_integer, char *room)
{
    Reading reading = read_number(table, column, is_integer, room);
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

const char *tsv_try_number(TsvReader *table, int column, double *value)
{
    Text cell = tsv_cell(table, column);
    if (table->separator == '\t' && table->decimal_mark != ',' && parse_double(cell, value))
        return NULL;
    char room[TSV_NUMBER_SIZE];
    Reading reading = read_number(table, column, false, room);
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
