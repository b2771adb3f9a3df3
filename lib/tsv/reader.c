#include "tsv/reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/decompress.h"
#include "base/intern.h"
#include "base/lines.h"
#include "base/read_ahead.h"
#include "base/scan.h"
#include "base/sniff.h"
#include "tsv/batch.h"
#include "tsv/escape.h"
#include "tsv/header.h"
#include "tsv/quoted.h"
#include "tsv/writer.h"

enum { HEADER_SEARCH_SIZE = 64 << 10, AMBIGUOUS = -2 };

typedef struct {
    TsvReader row;
    Words files;
    size_t next_file;
    const char *only_file;
    Input *first_input; // the first file, if the caller opened it
    Input *(*convert)(Input *input);
    Lines lines;
    QuotedRecord quoted;
    ARRAY(void *) names;
    Intern distinct_names;
    ARRAY(int) column_of_name;
    size_t width;      // named columns
    size_t full_width; // with the unnamed ones that a trailing separator makes
    int kind_column;
    int (*kind_of)(void *context, Text kind);
    void *context;
    Buffer scratch;
    uint32_t *line_starts; // for a row that is read by itself
    Batch batch;
    const BatchRow *next_row;
    uint64_t batch_line;  // the number of its first line
    size_t careful_lines; // those after it that are to be read one by one
} TableReader;

const char *tsv_file_name(const TsvReader *table)
{
    return ((const TableReader *)table)->lines.input->name;
}

uint64_t tsv_line_number(const TsvReader *table)
{
    const TableReader *reader = (const TableReader *)table;
    if (table->starts == reader->line_starts)
        return reader->lines.number;
    return reader->batch_line + (size_t)(table->starts - reader->batch.starts) / reader->width;
}

void tsv_fail(const TsvReader *table, const char *format, ...)
{
    char message[FAIL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const Input *input = ((const TableReader *)table)->lines.input;
    fail("%s%s:%" PRIu64 ": %s", input->name, input->is_converted ? " as TSV" : "",
         tsv_line_number(table), message);
}

static Text unquote(TableReader *reader, Text line)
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
static bool next_line(TableReader *reader, Text *line)
{
    if (!lines_next(&reader->lines, line))
        return false;
    Text rest = *line;
    if (rest.data[0] == '#' && text_skip(&rest, "#error:")) {
        rest = text_trim(text_head(rest, FAIL_MESSAGE_SIZE));
        tsv_pass_failure_on();
        tsv_fail(&reader->row, "an earlier stage failed: %.*s", (int)rest.size, rest.data);
    }
    if (rest.data[0] == '\xef') // each of several files joined by cat may have a byte-order mark
        text_skip(line, "\xef\xbb\xbf");
    if (reader->row.separator != '\t' || (reader->lines.block_has_quote && quoted_has_field(*line)))
        *line = unquote(reader, *line);
    return true;
}

static Text name_of(TableReader *reader, Text cell)
{
    reader->scratch.size = 0;
    header_append_name(&reader->scratch, cell);
    return buffer_text(&reader->scratch);
}

static bool is_header(TableReader *reader, Text line)
{
    Text cell;
    size_t column = 0;
    for (; text_split(&line, '\t', &cell); column++)
        if (!text_is(name_of(reader, cell),
                     column < reader->width ? reader->names.items[column] : ""))
            return false;
    return column >= reader->width;
}

static void take_header(TableReader *reader, Text line)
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
    reader->row.width = (unsigned)reader->width;
    reader->line_starts = memory_zeroed(reader->width + CELLS_SPARE, sizeof(uint32_t));
    reader->row.starts = reader->line_starts;
}

static void close_file(TableReader *reader)
{
    input_close(reader->lines.input);
    lines_free(&reader->lines);
}

// Opens the next file, and returns its header.
static Text open_file(TableReader *reader)
{
    const char *path = reader->files.count ? reader->files.items[reader->next_file] : NULL;
    reader->next_file++;
    Input *input = reader->next_file == 1 && reader->first_input
                       ? reader->first_input
                       : decompress_if_packed(input_open(path));
    input = reader->convert ? reader->convert(input) : input;
    Format format = sniff(input);
    if (format == FORMAT_FAILURE)
        tsv_pass_failure_on();
    if (format != FORMAT_TABLE && format != FORMAT_TEXT)
        sniff_refuse(input, "a table");
    input = read_ahead(input);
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

static TsvReader *start(TableReader *reader, Words files)
{
    reader->files = files;
    reader->kind_column = TSV_ABSENT;
    quoted_init(&reader->quoted);
    take_header(reader, open_file(reader));
    return &reader->row;
}

TsvReader *tsv_open(Words files)
{
    return start(NEW(TableReader), files);
}

TsvReader *tsv_open_input(Input *first, Words files, Input *(*convert)(Input *input))
{
    TableReader *reader = NEW(TableReader);
    reader->first_input = first;
    reader->convert = convert;
    return start(reader, files);
}

TsvReader *tsv_open_file(const char *path)
{
    TableReader *reader = NEW(TableReader);
    reader->only_file = path;
    return start(reader, (Words){&reader->only_file, 1});
}

TsvReader *tsv_open_temporary(int descriptor, const char *name)
{
    lseek(descriptor, 0, SEEK_SET);
    return tsv_open_input(input_from_descriptor(name, dup(descriptor)), (Words){0}, NULL);
}

void tsv_end_with_this_file(TsvReader *table)
{
    TableReader *reader = (TableReader *)table;
    reader->files.count = MIN(reader->files.count, reader->next_file);
}

void tsv_close(TsvReader *table)
{
    TableReader *reader = (TableReader *)table;
    close_file(reader);
    quoted_free(&reader->quoted);
    for (size_t i = 0; i < reader->names.count; i++)
        free(reader->names.items[i]);
    free(reader->names.items);
    intern_free(&reader->distinct_names);
    free(reader->column_of_name.items);

    buffer_free(&reader->scratch);
    free(reader->line_starts);
    free(reader);
}

int tsv_column_count(const TsvReader *table)
{
    return (int)((const TableReader *)table)->width;
}

const char *tsv_column_name(const TsvReader *table, int column)
{
    return column == TSV_ABSENT ? "(absent)" : ((const TableReader *)table)->names.items[column];
}

int tsv_column(const TsvReader *table, const char *name)
{
    const TableReader *reader = (const TableReader *)table;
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

void tsv_take_kinds(TsvReader *table, int (*kind_of)(void *context, Text kind), void *context)
{
    TableReader *reader = (TableReader *)table;
    reader->kind_of = kind_of;
    reader->context = context;
    reader->kind_column = tsv_column(table, "kind");
    memset(reader->batch.known, 0, sizeof reader->batch.known);
}

static size_t count_cells(Text line)
{
    size_t count = 1;
    for (size_t at = 0; at < line.size; at += SCAN_SIZE)
        count +=
            (size_t)__builtin_popcountll(scan(line.data + at, '\t') & scan_first(line.size - at));
    return count;
}

// The line has as many cells as the header.
static void split(TableReader *reader, Text line)
{
    cells_find(line, reader->line_starts);
    reader->line_starts[reader->width] = (uint32_t)line.size + 1;
    reader->row.text = line.data;
}

// The rare line that is not plainly a row: false if it is to be skipped, or a failure.
static bool admit_odd_line(TableReader *reader, Text line)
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
static bool could_be_odd(const TableReader *reader, const char *line)
{
    const char *first_name = reader->names.items[0];
    unsigned char first = (unsigned char)line[0];
    return first <= ' ' || (first | 0x20) == (first_name[0] | 0x20);
}

static int kind_of_row(TableReader *reader)
{
    if (reader->kind_column == TSV_ABSENT)
        return 0;
    return reader->kind_of(reader->context, tsv_trimmed(&reader->row, reader->kind_column));
}

// Takes any line that a table may have, and returns its kind.
static int take_line(TableReader *reader, Text line)
{
    if (count_cells(line) == reader->width && !could_be_odd(reader, line.data))
        split(reader, line);
    else if (!admit_odd_line(reader, line))
        return TSV_SKIP;
    return kind_of_row(reader);
}

// The kind of the rows that start with this cell, if nothing else in them need be looked at.
static int kind_by_first_cell(void *context, Text cell)
{
    const TableReader *reader = context;
    if (could_be_odd(reader, cell.data) || cell.data[0] == '#' || cell.data[0] == '\xef')
        return BATCH_NEEDS_CARE;
    if (reader->kind_column == TSV_ABSENT)
        return 0;
    return reader->kind_column == 0 ? reader->kind_of(reader->context, text_trim(cell))
                                    : BATCH_NEEDS_CARE;
}

static void read_batch(TableReader *reader)
{
    Lines *lines = &reader->lines;
    Batch *batch = &reader->batch;
    Text text = text_head((Text){lines->next, (size_t)(lines->end - lines->next)}, BATCH_SIZE);
    batch->table =
        (BatchTable){reader->width, reader->kind_column != TSV_ABSENT, kind_by_first_cell, reader};
    BatchCount count = batch_read(batch, text, lines->block_has_quote && quoted_has_field(text));
    reader->row.text = text.data;
    reader->next_row = batch->rows;
    reader->batch_line = lines->number + 1;
    reader->careful_lines = MAX(count.lines, 1) - count.plain_lines;
    lines->next += count.plain_size;
    lines->number += count.plain_lines;
}

// False at the end of the last file.
static bool next_line_of_any_file(TableReader *reader, Text *line)
{
    while (!next_line(reader, line)) {
        if (reader->lines.lacks_last_newline && reader->row.separator == '\t')
            warning("%s: the last line does not end, so its last field may be cut short; check "
                    "that the file is whole",
                    reader->lines.input->name);
        reader->lines.lacks_last_newline = false;
        if (reader->next_file >= reader->files.count)
            return false;
        close_file(reader);
        if (!is_header(reader, open_file(reader)))
            tsv_fail(&reader->row, "the columns differ from those of %s; give tables of one shape",
                     reader->files.items[0]);
    }
    return true;
}

static inline bool next_in_batch(TableReader *reader)
{
    const BatchRow *row = reader->next_row;
    if (row == reader->batch.end)
        return false;
    reader->next_row++;
    reader->row.starts = reader->batch.starts + row->first_cell;
    reader->row.kind = row->kind;
    return true;
}

static __attribute__((noinline)) bool next_after_batch(TableReader *reader)
{
    do {
        if (reader->careful_lines == 0 && reader->row.separator == '\t') {
            read_batch(reader);
            continue;
        }
        reader->careful_lines -= reader->careful_lines > 0;
        reader->row.starts = reader->line_starts;
        Text line;
        if (!next_line_of_any_file(reader, &line))
            return false;
        reader->row.kind = take_line(reader, line);
        if (reader->row.kind != TSV_SKIP)
            return true;
    } while (!next_in_batch(reader));
    return true;
}

bool tsv_next(TsvReader *table)
{
    return next_in_batch((TableReader *)table) || next_after_batch((TableReader *)table);
}
