#include "table/spreadsheet.h"

#include "tsv/escape.h"
#include "tsv/number.h"
#include "tsv/quoted.h"
#include "tsv/writer.h"

typedef struct {
    char separator;
    Buffer line, text;
} CsvWriter;

// Only the escapes that a quoted field can do without are undone, so the table reads back the same.
static Text unescaped(Buffer *out, Text cell)
{
    if (!memchr(cell.data, '\\', cell.size))
        return cell;
    out->size = 0;
    while (cell.size > 0) {
        bool is_pair = cell.size > 1 && cell.data[0] == '\\' && cell.data[1] != 'x';
        size_t size = text_starts_with(cell, "\\x22") ? 4 : is_pair ? 2 : 1;
        Text piece = text_head(cell, size);
        cell = text_from(cell, size);
        if (text_is(piece, "\\\\") && cell.size > 0 && strchr("tnrx\\", cell.data[0]))
            buffer_append(out, piece);
        else
            tsv_unescape(out, piece);
    }
    return buffer_text(out);
}

static bool needs_quotes(const CsvWriter *output, Text text)
{
    // Where the list separator is a semicolon, a spreadsheet splits on that.
    bool is_csv = output->separator == ',';
    bool needs = is_csv && (text.data[0] == ' ' || text.data[text.size - 1] == ' ');
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        needs |=
            c == '"' || c == '\t' || c == '\n' || c == '\r' || (is_csv && (c == ',' || c == ';'));
    }
    return needs;
}

static void add_text(CsvWriter *output, Text cell)
{
    Text text = unescaped(&output->text, cell);
    bool is_quoted = needs_quotes(output, text);
    double number;
    if (is_quoted)
        buffer_append_char(&output->line, '"');
    if (quoted_needs_guard(text) && !parse_double(text, &number))
        buffer_append_char(&output->line, '\'');
    if (!is_quoted) {
        buffer_append(&output->line, text);
        return;
    }
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '"')
            buffer_append_char(&output->line, '"');
        buffer_append_char(&output->line, text.data[i]);
    }
    buffer_append_char(&output->line, '"');
}

static void add_field(CsvWriter *output, Text cell)
{
    if (cell.size > 0)
        add_text(output, cell);
    buffer_append_char(&output->line, output->separator);
}

static void end_line(CsvWriter *output)
{
    Buffer *line = &output->line;
    line->size--;
    buffer_append(line, output->separator == ',' ? TEXT("\r\n") : TEXT("\n"));
    tsv_write_bytes(buffer_text(line));
    line->size = 0;
}

// A number with a decimal comma gets a point, since the comma would now mean something else.
static Text cell_with_point(TsvReader *table, int column, char *room)
{
    Text cell = tsv_cell(table, column);
    double number;
    if (table->separator == ';' && text_contains(cell, ",") &&
        !tsv_try_number(table, column, &number))
        return tsv_plain_number(table, column, room);
    return cell;
}

void spreadsheet_write(TsvReader *table, const SpreadsheetOptions *options)
{
    CsvWriter output = {.separator = options->uses_tabs ? '\t' : ','};
    int width = tsv_column_count(table);
    tsv_begin();
    if (options->starts_with_bom)
        buffer_append(&output.line, TEXT("\xef\xbb\xbf"));
    for (int column = 0; column < width; column++)
        add_field(&output, text_of(tsv_column_name(table, column)));
    end_line(&output);
    while (tsv_next(table)) {
        char room[TSV_NUMBER_SIZE];
        for (int column = 0; column < width; column++)
            add_field(&output, cell_with_point(table, column, room));
        end_line(&output);
    }
    buffer_free(&output.line);
    buffer_free(&output.text);
}
