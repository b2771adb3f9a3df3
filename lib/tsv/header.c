#include "tsv/header.h"

#include "base/parse.h"
#include "tsv/numeral.h"
#include "tsv/quoted.h"

enum { LINES_EXAMINED = 12, LINES_SEARCHED_FOR_DECIMALS = 200 };

typedef struct {
    HeaderPlace place;
    size_t span;   // up to the last cell that is not empty
    size_t filled; // cells that are not empty
    bool has_number;
    bool is_column_name; // one word, as our filters write it
} Candidate;

static size_t count_of(Text line, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < line.size; i++)
        count += line.data[i] == c;
    return count;
}

static char separator_of(Text line)
{
    size_t commas = count_of(line, ',');
    size_t semicolons = count_of(line, ';');
    if (count_of(line, '\t') > 0 || commas + semicolons == 0)
        return '\t';
    return semicolons >= commas ? ';' : ',';
}

static bool is_column_name(Text line)
{
    for (size_t i = 0; i < line.size; i++) {
        char c = line.data[i];
        if (!(c >= 'a' && c <= 'z') && !(c >= '0' && c <= '9') && c != '_')
            return false;
    }
    return true;
}

static Text cells_of(QuotedRecord *record, Text line, char separator)
{
    quoted_start(record, separator);
    quoted_add_line(record, line);
    return quoted_cells(record);
}

static Candidate examine(QuotedRecord *record, Text line, size_t lines_before)
{
    Candidate candidate = {.place = {lines_before, separator_of(line), 0},
                           .is_column_name = is_column_name(line)};
    Text rest = cells_of(record, line, candidate.place.separator);
    Text cell;
    for (size_t position = 1; text_split(&rest, '\t', &cell); position++) {
        double number;
        if (text_trim(cell).size == 0)
            continue;
        candidate.span = position;
        candidate.filled++;
        candidate.has_number |= parse_double(text_trim(cell), &number);
    }
    return candidate;
}

// A line is a title if a later line of names is wider.
static bool is_title_above(const Candidate *line, const Candidate *later)
{
    // In a table of one column, a stack or a sentence is not a row of CSV.
    if (line->is_column_name && later->place.separator != '\t')
        return false;
    // Nor is a cell with a comma in it, under a header that has tabs.
    if (line->place.separator == '\t' && line->span > 1 && later->place.separator != '\t')
        return false;
    return !later->has_number && later->filled > line->span;
}

// A row of CSV may have more of the other separator than of its own, as a stack does.
static bool is_row_under(QuotedRecord *record, const Candidate *header, Text line)
{
    return header->span > 1 && header->place.separator != separator_of(line) &&
           count_of(cells_of(record, line, header->place.separator), '\t') + 1 == header->span;
}

static bool take_line(Text *rest, Text *line)
{
    size_t size = 0;
    while (size < rest->size && rest->data[size] != '\n' && rest->data[size] != '\r')
        size++;
    bool taken = rest->size > 0;
    *line = text_head(*rest, size);
    *rest = text_from(*rest, size);
    if (!text_skip(rest, "\r\n"))
        *rest = text_from(*rest, 1);
    return taken;
}

// The first column of percentages, or SIZE_MAX.
static size_t percent_column(Text names)
{
    Text name;
    for (size_t column = 0; text_split(&names, '\t', &name); column++)
        if (text_ends_with(text_trim(name), "_pct"))
            return column;
    return SIZE_MAX;
}

// Whether "1,234" has decimals may show only in a later row, or in a column of percentages.
static char decimal_mark_of(QuotedRecord *record, Text rest, HeaderPlace place)
{
    char seen = 0;
    size_t percents = SIZE_MAX;
    Text line;
    for (size_t count = 0; count < LINES_SEARCHED_FOR_DECIMALS && take_line(&rest, &line);
         count++) {
        Text cells = cells_of(record, line, place.separator);
        if (count == place.lines_before)
            percents = percent_column(cells);
        Text cell;
        for (size_t i = 0; count > place.lines_before && text_split(&cells, '\t', &cell); i++)
            seen = numeral_note_decimal_mark(seen, cell, i == percents);
    }
    return seen;
}

HeaderPlace header_find(Text start)
{
    // A table of a trace needs no search, and a name in it such as "0,1" is no number.
    if (text_starts_with(start, "kind\t"))
        return (HeaderPlace){.separator = '\t'};
    QuotedRecord record;
    quoted_init(&record);
    Candidate header = {.place.separator = '\t'};
    Text rest = start;
    Text line;
    for (size_t count = 0, examined = 0; examined < LINES_EXAMINED && take_line(&rest, &line);
         count++) {
        if (examined > 0 && text_starts_with(line, "#error:"))
            break;
        Candidate candidate = examine(&record, line, count);
        if (candidate.filled == 0)
            continue;
        if (examined++ == 0 ||
            (is_title_above(&header, &candidate) && !is_row_under(&record, &header, line)))
            header = candidate;
    }
    header.place.decimal_mark = decimal_mark_of(&record, start, header.place);
    quoted_free(&record);
    return header.place;
}

void header_append_name(Buffer *out, Text cell)
{
    cell = text_trim(cell);
    for (size_t i = 0; i < cell.size; i++) {
        char c = cell.data[i];
        buffer_append_char(out, (char)(c == ' ' ? '_' : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c));
    }
}
