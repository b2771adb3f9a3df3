#include "tsv/quoted.h"

#include "base/lines.h"
#include "tsv/escape.h"

void quoted_init(QuotedRecord *record)
{
    *record = (QuotedRecord){0};
    csv_init(&record->parser, CSV_REPALL_NL);
    csv_set_blk_size(&record->parser, 64 << 10);
}

// libcsv would trim tabs as well, which may be the separator.
static int is_space(unsigned char c)
{
    return c == ' ';
}

void quoted_start(QuotedRecord *record, char separator)
{
    csv_fini(&record->parser, NULL, NULL, NULL);
    csv_set_delim(&record->parser, (unsigned char)separator);
    csv_set_space_func(&record->parser, is_space);
    record->line.size = 0;
    memset(buffer_reserve(&record->line, LINES_PADDING), '\n', LINES_PADDING);
    record->line.size = LINES_PADDING;
    record->field_count = 0;
    record->is_whole = false;
}

bool quoted_needs_guard(Text raw)
{
    static const char formula_starts[] = "=+-@\t\r\n";
    // A text that looks guarded already gets another guard, so that it reads back as it was.
    while (text_skip(&raw, "'") || text_skip(&raw, " "))
        continue;
    return raw.size > 0 && memchr(formula_starts, raw.data[0], sizeof formula_starts - 1);
}

static Text without_formula_guard(Text field)
{
    return text_from(field, text_starts_with(field, "'") && quoted_needs_guard(field));
}

static void add_field(void *bytes, size_t size, void *context)
{
    QuotedRecord *record = context;
    if (record->field_count++ > 0)
        buffer_append_char(&record->line, '\t');
    tsv_escape_loose(&record->line, without_formula_guard((Text){bytes, size}));
}

static void end_record(int terminator, void *context)
{
    (void)terminator;
    ((QuotedRecord *)context)->is_whole = true;
}

static void feed(QuotedRecord *record, Text bytes)
{
    if (csv_parse(&record->parser, bytes.data, bytes.size, add_field, end_record, record) !=
        bytes.size)
        fail("cannot read CSV: %s", csv_strerror(csv_error(&record->parser)));
}

bool quoted_add_line(QuotedRecord *record, Text line)
{
    feed(record, line);
    feed(record, TEXT("\n"));
    return record->is_whole;
}

Text quoted_cells(QuotedRecord *record)
{
    memset(buffer_reserve(&record->line, LINES_PADDING), 0, LINES_PADDING);
    return text_from(buffer_text(&record->line), LINES_PADDING);
}

bool quoted_has_field(Text lines)
{
    for (size_t at = 0; at < lines.size; at++) {
        size_t quote = text_find(text_from(lines, at), "\"");
        if (quote == TEXT_NOT_FOUND)
            break;
        at += quote;
        if (at == 0 || lines.data[at - 1] == '\t' || lines.data[at - 1] == '\n')
            return true;
    }
    return false;
}

void quoted_free(QuotedRecord *record)
{
    csv_free(&record->parser);
    buffer_free(&record->line);
}
