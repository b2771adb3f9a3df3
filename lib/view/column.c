#include "view/column.h"

#include "base/format.h"
#include "tsv/escape.h"
#include "view/printable.h"

enum { SENTENCE_WORDS = 8 };

// What follows the last '_', or the whole name.
static Text last_word(Text name)
{
    size_t start = name.size;
    while (start > 0 && name.data[start - 1] != '_')
        start--;
    return text_from(name, start);
}

// The name of the column that would give this one's unit, or NULL.
static const char *unit_name_for(Text name)
{
    if (text_is(name, "weight"))
        return "weight_unit";
    return text_lists("value self total sum mean min p50 p90 p95 p99 max", name) ? "unit" : NULL;
}

static bool is_unit_of_another(const TsvReader *table, Text name)
{
    if (!text_is(last_word(name), "unit"))
        return false;
    for (int column = 0; column < tsv_column_count(table); column++) {
        const char *unit_name = unit_name_for(text_of(tsv_column_name(table, column)));
        if (unit_name && text_is(name, unit_name))
            return true;
    }
    return false;
}

static ViewMeaning meaning_of(const TsvReader *table, Text name, int unit_source)
{
    Text word = last_word(name);
    if (text_is(word, "ts"))
        return VIEW_TIMESTAMP;
    if (text_is(name, "dur") || text_ends_with(name, "_ns"))
        return VIEW_NANOSECONDS;
    if (unit_source != TSV_ABSENT)
        return VIEW_WITH_UNIT;
    if (is_unit_of_another(table, name))
        return VIEW_UNIT;
    bool is_quantity = unit_name_for(name) ||
                       text_lists("ms s seconds pct mw mj khz mib count frames samples", word);
    return is_quantity ? VIEW_QUANTITY : VIEW_AS_IT_IS;
}

static void append_unescaped(Buffer *out, Text cell)
{
    if (!memchr(cell.data, '\\', cell.size)) {
        printable_append(out, cell);
        return;
    }
    Buffer raw = {0};
    tsv_unescape(&raw, cell);
    printable_append(out, buffer_text(&raw));
    buffer_free(&raw);
}

ViewColumn view_column_make(const TsvReader *table, int source)
{
    Text name = text_of(tsv_column_name(table, source));
    const char *unit_name = unit_name_for(name);
    ViewColumn column = {.source = source,
                         .unit_source = unit_name ? tsv_column(table, unit_name) : TSV_ABSENT};
    column.meaning = meaning_of(table, name, column.unit_source);
    column.is_integer = text_is(name, "dur") || text_lists("ts pid tid", last_word(name));
    append_unescaped(&column.name, name);
    if (column.meaning == VIEW_NANOSECONDS) {
        column.name.size -= text_ends_with(name, "_ns") ? strlen("_ns") : 0;
        buffer_append(&column.name, TEXT("_ms"));
    }
    return column;
}

void view_column_free(ViewColumn *column)
{
    buffer_free(&column->name);
    buffer_free(&column->first_cell);
}

int view_column_find(const TsvReader *table, const char *name, const char *remedy)
{
    int found = tsv_column(table, name);
    for (int source = 0; found == TSV_ABSENT && source < tsv_column_count(table); source++) {
        ViewColumn column = view_column_make(table, source);
        if (text_is_any_case(buffer_text(&column.name), name))
            found = source;
        view_column_free(&column);
    }
    return found != TSV_ABSENT ? found : tsv_require(table, name, remedy);
}

static void append_milliseconds(Buffer *out, Text ns)
{
    char *start = buffer_reserve(out, FORMAT_ROOM);
    char *end = start;
    int64_t whole;
    double value;
    if (parse_int(ns, &whole))
        end = format_scaled(start, whole, 6, 3);
    else if (parse_double(ns, &value))
        end = format_fixed(start, value / 1e6, 3);
    out->size += (size_t)(end - start);
}

static bool is_in_ns(const ViewColumn *column, const TsvReader *table)
{
    return column->meaning == VIEW_NANOSECONDS ||
           text_is(tsv_trimmed(table, column->unit_source), "ns");
}

Text view_column_number(const ViewColumn *column, TsvReader *table, char room[TSV_NUMBER_SIZE])
{
    if (!column->is_integer)
        return tsv_plain_number(table, column->source, room);
    double number;
    const char *fault = tsv_try_number(table, column->source, &number);
    if (fault && !tsv_is_in_doubt(fault))
        return TEXT("");
    return (Text){room, (size_t)(format_int(room, tsv_int(table, column->source)) - room)};
}

void view_column_append_cell(const ViewColumn *column, TsvReader *table, Buffer *out)
{
    Text cell = tsv_trimmed(table, column->source);
    if (cell.size == 0)
        return;
    char room[TSV_NUMBER_SIZE];
    // Elsewhere "0,1" may be a list, which must not turn into 0.1.
    bool expects_number =
        column->meaning != VIEW_AS_IT_IS || column->is_integer || table->separator == ';';
    Text number = expects_number ? view_column_number(column, table, room) : TEXT("");
    if (number.size > 0 && is_in_ns(column, table))
        append_milliseconds(out, number);
    else if (number.size > 0)
        buffer_append(out, number);
    else if (column->meaning == VIEW_UNIT && text_is(cell, "ns"))
        buffer_append(out, TEXT("ms"));
    else
        append_unescaped(out, cell);
}

size_t view_fraction_size(Text number)
{
    const char *point = memchr(number.data, '.', number.size);
    return point ? (size_t)(number.data + number.size - point) : 0;
}

// Words that start with a letter, since names of slices often end in a row of numbers.
static bool is_sentence(Text text)
{
    size_t words = 1;
    for (size_t at = 1; at < text.size; at++)
        words += text.data[at - 1] == ' ' && (unsigned char)text.data[at] >= 'A';
    return words >= SENTENCE_WORDS;
}

void view_column_measure(ViewColumn *column, Text shown, bool is_first_row)
{
    if (is_first_row)
        buffer_append(&column->first_cell, shown);
    column->varies = column->varies || !text_equal(shown, buffer_text(&column->first_cell));
    if (shown.size == 0)
        return;
    column->filled_count++;
    size_t width = printable_width(shown);
    column->widest = MAX(column->widest, width);
    double number;
    if (!column->has_text && parse_double(shown, &number)) {
        size_t fraction = view_fraction_size(shown);
        column->widest_whole = MAX(column->widest_whole, width - fraction);
        column->widest_fraction = MAX(column->widest_fraction, fraction);
    } else {
        column->has_text = true;
        column->sentence_count += is_sentence(shown);
    }
}
