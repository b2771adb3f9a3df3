#include "tsv/header.h"

#include "base/parse.h"
#include "tsv/quoted.h"

enum { LINES_EXAMINED = 12 };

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

static Candidate examine(QuotedRecord *record, Text line, size_t lines_before)
{
    Candidate candidate = {.place = {lines_before, separator_of(line)},
                           .is_column_name = is_column_name(line)};
    quoted_start(record, candidate.place.separator);
    quoted_add_line(record, line);
    Text rest = quoted_cells(record);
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

HeaderPlace header_find(Text start)
{
    QuotedRecord record;
    quoted_init(&record);
    Candidate header = {.place.separator = '\t'};
    Text line;
    for (size_t count = 0, examined = 0; examined < LINES_EXAMINED && take_line(&start, &line);
         count++) {
        if (examined > 0 && text_starts_with(line, "#error:"))
            break;
        Candidate candidate = examine(&record, line, count);
        if (candidate.filled == 0)
            continue;
        if (examined++ == 0 || is_title_above(&header, &candidate))
            header = candidate;
    }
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
