#include "tsv/reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/decompress.h"
#include "base/intern.h"
#include "base/lines.h"
#include "base/scan.h"
#include "base/sniff.h"
#include "tsv/escape.h"
#include "tsv/header.h"
#include "tsv/quoted.h"

enum { HEADER_SEARCH_SIZE = 64 << 10, NOT_TAKEN = -1, AMBIGUOUS = -2 };

// A kind's name as one word, so that a row is matched without a loop over its letters.
typedef struct {
    uint64_t letters, mask;
} KindPattern;

typedef struct {
    TsvReader row;
    Words files;
    size_t next_file;
    const char *only_file;
    Lines lines;
    QuotedRecord quoted;
    ARRAY(void *) names;
    Intern distinct_names;
    ARRAY(int) column_of_name;
    size_t width;      // named columns
    size_t full_width; // with the unnamed ones that a trailing separator makes
    int kind_column;
    const char *const *kinds, *const *heeded_kinds;
    ARRAY(KindPattern) patterns;
    Buffer scratch;
} Reader;

const char *tsv_file_name(const TsvReader *table)
{
    return ((const Reader *)table)->lines.input->name;
}

uint64_t tsv_line_number(const TsvReader *table)
{
    return ((const Reader *)table)->lines.number;
}

void tsv_fail(const TsvReader *table, const char *format, ...)
{
    char message[FAIL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fail("%s:%" PRIu64 ": %s", tsv_file_name(table), tsv_line_number(table), message);
}

static bool has_quoted_field(Text line)
{
    return text_starts_with(line, "\"") || text_contains(line, "\t\"");
}

static Text unquote(Reader *reader, Text line)
{
    uint64_t first_line = reader->lines.number;
    size_t size = 0;
    quoted_start(&reader->quoted, reader->row.separator);
    while (!quoted_add_line(&reader->quoted, line)) {
        size += line.size + 1;
        if (size > LINES_MAX_SIZE || !lines_next(&reader->lines, &line))
            fail("%s:%" PRIu64 ": a quote opens a field here and never closes; close or remove it",
                 reader->lines.input->name, first_line);
    }
    return quoted_cells(&reader->quoted);
}

// The next record of this file, as cells separated by tabs.
static inline bool next_line(Reader *reader, Text *line)
{
    if (!lines_next(&reader->lines, line))
        return false;
    Text rest = *line;
    if (rest.data[0] == '#' && text_skip(&rest, "#error:")) {
        rest = text_trim(text_head(rest, FAIL_MESSAGE_SIZE));
        tsv_fail(&reader->row, "an earlier stage failed: %.*s", (int)rest.size, rest.data);
    }
    if (rest.data[0] == '\xef') // each of several files joined by cat may have a byte-order mark
        text_skip(line, "\xef\xbb\xbf");
    if (reader->row.separator != '\t' || (reader->lines.block_has_quote && has_quoted_field(*line)))
        *line = unquote(reader, *line);
    return true;
}

static Text name_of(Reader *reader, Text cell)
{
    reader->scratch.size = 0;
    header_append_name(&reader->scratch, cell);
    return buffer_text(&reader->scratch);
}

static bool is_header(Reader *reader, Text line)
{
    Text cell;
    size_t column = 0;
    for (; text_split(&line, '\t', &cell); column++)
        if (!text_is(name_of(reader, cell),
                     column < reader->width ? reader->names.items[column] : ""))
            return false;
    return column >= reader->width;
}

static void take_header(Reader *reader, Text line)
{
    Text cell;
    while (text_split(&line, '\t', &cell)) {
        if (reader->names.count == TSV_MAX_COLUMNS)
            tsv_fail(&reader->row, "more than %d columns; cut some first", TSV_MAX_COLUMNS);
        Text name = name_of(reader, cell);
        uint32_t id = intern_add(&reader->distinct_names, name);
        int column = id < reader->column_of_name.count ? AMBIGUOUS : (int)reader->names.count;
        *ARRAY_AT(&reader->column_of_name, id) = column;
        ARRAY_PUSH(&reader->names, text_copy(name));
        if (name.size > 0)
            reader->width = reader->names.count;
    }
    reader->full_width = reader->names.count;
    reader->row.starts = memory_zeroed(reader->width + SCAN_SIZE + 2, sizeof(uint32_t));
}

static void close_file(Reader *reader)
{
    input_close(reader->lines.input);
    lines_free(&reader->lines);
}

// Opens the next file, and returns its header.
static Text open_file(Reader *reader)
{
    const char *path = reader->files.count ? reader->files.items[reader->next_file] : NULL;
    reader->next_file++;
    Input *input = decompress_if_packed(input_open(path));
    Format format = sniff(input);
    if (format != FORMAT_TABLE && format != FORMAT_TEXT)
        sniff_refuse(input, "a table");
    if (text_starts_with(input_peek(input, 3), "\xef\xbb\xbf"))
        input_skip(input, 3);
    HeaderPlace place =
        header_find(text_head(input_peek(input, HEADER_SEARCH_SIZE), HEADER_SEARCH_SIZE));
    reader->lines = (Lines){.input = input};
    reader->row.separator = place.separator;
    reader->row.decimal_mark = place.decimal_mark;
    Text line;
    for (size_t i = 0; i < place.lines_before; i++)
        lines_next(&reader->lines, &line);
    if (!next_line(reader, &line) || text_trim(line).size == 0)
        fail("%s: the table has no header; put the column names in its first line", input->name);
    return line;
}

static TsvReader *start(Reader *reader, Words files)
{
    reader->files = files;
    reader->kind_column = TSV_ABSENT;
    quoted_init(&reader->quoted);
    take_header(reader, open_file(reader));
    return &reader->row;
}

TsvReader *tsv_open(Words files)
{
    return start(NEW(Reader), files);
}

TsvReader *tsv_open_file(const char *path)
{
    Reader *reader = NEW(Reader);
    reader->only_file = path;
    return start(reader, (Words){&reader->only_file, 1});
}

void tsv_close(TsvReader *table)
{
    Reader *reader = (Reader *)table;
    close_file(reader);
    quoted_free(&reader->quoted);
    for (size_t i = 0; i < reader->names.count; i++)
        free(reader->names.items[i]);
    free(reader->names.items);
    intern_free(&reader->distinct_names);
    free(reader->column_of_name.items);
    free(reader->patterns.items);
    buffer_free(&reader->scratch);
    free(table->starts);
    free(reader);
}

int tsv_column_count(const TsvReader *table)
{
    return (int)((const Reader *)table)->width;
}

const char *tsv_column_name(const TsvReader *table, int column)
{
    return column == TSV_ABSENT ? "(absent)" : ((const Reader *)table)->names.items[column];
}

int tsv_column(const TsvReader *table, const char *name)
{
    const Reader *reader = (const Reader *)table;
    Buffer wanted = {0};
    header_append_name(&wanted, text_of(name));
    uint32_t id = intern_find(&reader->distinct_names, buffer_text(&wanted));
    bool absent = id == INTERN_ABSENT || wanted.size == 0;
    buffer_free(&wanted);
    if (absent)
        return TSV_ABSENT;
    if (reader->column_of_name.items[id] == AMBIGUOUS)
        fail("%s: two columns are named '%s'; rename or remove one", tsv_file_name(table), name);
    return reader->column_of_name.items[id];
}

int tsv_require(const TsvReader *table, const char *name, const char *remedy)
{
    int column = tsv_column(table, name);
    if (column != TSV_ABSENT)
        return column;
    Buffer names = {0};
    for (int i = 0; i < tsv_column_count(table); i++)
        buffer_append_listed(&names, text_head(text_of(tsv_column_name(table, i)), 60));
    fail("%s: the table has no column '%s' (it has %.1000s); %s", tsv_file_name(table), name,
         buffer_string(&names), remedy);
}

void tsv_take_kinds(TsvReader *table, const char *const *kinds)
{
    Reader *reader = (Reader *)table;
    reader->kinds = reader->heeded_kinds = kinds;
    reader->kind_column = tsv_column(table, "kind");
    reader->patterns.count = 0;
    for (; reader->kind_column == 0 && *kinds; kinds++) {
        char word[9] = {0};
        int size = snprintf(word, sizeof word, "%s\t", *kinds);
        KindPattern pattern = {.letters = 1}; // a name too long for the word never matches it
        if (size <= 8) {
            memcpy(&pattern.letters, word, 8);
            pattern.mask = scan_first(8 * (size_t)size);
        }
        ARRAY_PUSH(&reader->patterns, pattern);
    }
}

void tsv_heed_loss_of(TsvReader *table, const char *const *kinds)
{
    ((Reader *)table)->heeded_kinds = kinds;
}

static size_t count_cells(Text line)
{
    size_t count = 1;
    for (size_t at = 0; at < line.size; at += SCAN_SIZE)
        count +=
            (size_t)__builtin_popcountll(scan(line.data + at, '\t') & scan_first(line.size - at));
    return count;
}

// Finds the cells, and returns how many there are, or more than the width if there are too many.
// Most rows of a trace end in a long run of empty cells, which is measured and not split.
static inline size_t split(Reader *reader, Text line)
{
    uint64_t others = ~scan(line.data + line.size - SCAN_SIZE, '\t');
    size_t trailing = others ? (size_t)__builtin_clzll(others) : SCAN_SIZE;
    size_t size = line.size - trailing;
    uint32_t *starts = reader->row.starts;
    size_t count = 1;
    for (size_t at = 0; at < size && count <= reader->width; at += SCAN_SIZE)
        for (uint64_t tabs = scan(line.data + at, '\t') & scan_first(size - at); tabs;
             tabs &= tabs - 1)
            starts[count++] = (uint32_t)at + (uint32_t)__builtin_ctzll(tabs) + 1;
    starts[count] = (uint32_t)size + 1;
    reader->row.line = line.data;
    reader->row.filled = (unsigned)count;
    return count + trailing;
}

// The rare line that is not plainly a row: false if it is to be skipped, or a failure.
static bool admit_odd_line(Reader *reader, Text line)
{
    if (text_trim(line).size == 0 || is_header(reader, line))
        return false;
    size_t count = count_cells(line);
    if (count < reader->width)
        tsv_fail(&reader->row,
                 "this row has %zu of the header's %zu fields; the table is cut short or damaged",
                 count, reader->width);
    Text extra = line;
    Text cell = TEXT("");
    for (size_t column = 0; column < reader->width; column++)
        text_split(&extra, '\t', &cell);
    // A spare empty field could be the end of a row that a stray separator has shifted.
    if (count > reader->full_width && (count > reader->width + 1 || cell.size == 0 || extra.size))
        tsv_fail(&reader->row,
                 "this row has %zu fields and the header %zu; quote a value that holds a separator",
                 count, reader->width);
    if (text_trim(extra).size > 0)
        tsv_fail(&reader->row, "the value '%.*s' has no column name above it; name its column",
                 TEXT_ARGS(text_trim(extra)));
    split(reader, (Text){line.data, (size_t)(cell.data + cell.size - line.data)});
    return true;
}

// Whether a row of the right width could yet be blank, or the header again.
static inline bool could_be_odd(const Reader *reader, Text line)
{
    const char *first_name = reader->names.items[0];
    unsigned char first = (unsigned char)line.data[0];
    return first <= ' ' || (first | 0x20) == (first_name[0] | 0x20);
}

static int position_of(const char *const *kinds, Text kind)
{
    for (int position = 0; kinds[position]; position++)
        if (text_is(kind, kinds[position]))
            return position;
    return NOT_TAKEN;
}

static void repeat_loss(Reader *reader)
{
    Text affected = tsv_cell(&reader->row, tsv_column(&reader->row, "affects"));
    bool touches = affected.size == 0;
    for (Text kind; text_split(&affected, ',', &kind);)
        touches |= position_of(reader->heeded_kinds, kind) != NOT_TAKEN;
    Text text = tsv_cell(&reader->row, tsv_column(&reader->row, "text"));
    if (touches)
        warning("the trace lost data, so this answer may be incomplete: %.*s",
                (int)MIN(text.size, FAIL_MESSAGE_SIZE), text.data);
}

static int kind_of_row(Reader *reader)
{
    Text kind = tsv_trimmed(&reader->row, reader->kind_column);
    if (text_is(kind, "loss"))
        repeat_loss(reader);
    return position_of(reader->kinds, kind);
}

static inline int match_kind(const Reader *reader, Text line)
{
    uint64_t word;
    memcpy(&word, line.data, sizeof word);
    int kind = NOT_TAKEN;
    for (size_t i = 0; i < reader->patterns.count; i++) // no early exit, which would mispredict
        if ((word & reader->patterns.items[i].mask) == reader->patterns.items[i].letters)
            kind = (int)i;
    return kind;
}

// Whether the line is a sound row whose kind, as our own filters spell it, is not wanted.
static bool is_plainly_unwanted(const Reader *reader, Text line)
{
    size_t size = 0;
    while (line.data[size] >= 'a' && line.data[size] <= 'z')
        size++;
    return reader->patterns.count > 0 && size > 0 && size < 8 && line.data[size] == '\t' &&
           !text_starts_with(line, "loss") && count_cells(line) == reader->width;
}

static bool take_row(Reader *reader, Text line)
{
    int kind = match_kind(reader, line);
    if (kind == NOT_TAKEN && is_plainly_unwanted(reader, line))
        return false;
    if ((split(reader, line) != reader->width || could_be_odd(reader, line)) &&
        !admit_odd_line(reader, line))
        return false;
    if (kind == NOT_TAKEN)
        kind = reader->kind_column == TSV_ABSENT ? 0 : kind_of_row(reader);
    reader->row.kind = kind;
    return kind != NOT_TAKEN;
}

bool tsv_next(TsvReader *table)
{
    Reader *reader = (Reader *)table;
    for (;;) {
        Text line;
        while (next_line(reader, &line))
            if (take_row(reader, line))
                return true;
        if (reader->next_file >= reader->files.count)
            return false;
        close_file(reader);
        if (!is_header(reader, open_file(reader)))
            tsv_fail(table, "the columns differ from those of %s; give tables of one shape",
                     reader->files.items[0]);
    }
}
