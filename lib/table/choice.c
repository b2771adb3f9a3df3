#include "table/choice.h"

#include <math.h>

#include "tsv/escape.h"
#include "tsv/selector.h"

bool choice_matches(Text glob, Text cell)
{
    // A name such as "-[View draw]" stands for itself, although it is a glob too.
    if (text_equal(glob, cell))
        return true;
    Buffer both = {0};
    tsv_unescape(&both, glob);
    buffer_append_char(&both, '\0');
    size_t name_start = both.size;
    tsv_unescape(&both, cell);
    const char *pattern = buffer_string(&both);
    bool matches = selector_glob_matches(pattern, pattern + name_start);
    buffer_free(&both);
    return matches;
}

bool choice_is(Text cell, const char *raw)
{
    Buffer unescaped = {0};
    tsv_unescape(&unescaped, cell);
    bool is_equal = text_equal(buffer_text(&unescaped), text_trim(text_of(raw)));
    buffer_free(&unescaped);
    return is_equal;
}

Choice choice_all(const Sheet *sheet)
{
    Choice choice = {0};
    for (size_t row = 0; row < sheet->row_count; row++)
        ARRAY_PUSH(&choice, row);
    return choice;
}

static void narrow(Choice *choice, const Sheet *sheet, const char *name, Text wanted,
                   bool (*suits)(Text wanted, Text cell))
{
    int column = sheet_column(sheet, text_of(name));
    size_t count = 0;
    for (size_t i = 0; i < choice->count; i++)
        if (suits(wanted, sheet_cell(sheet, choice->items[i], column)->text))
            choice->items[count++] = choice->items[i];
    choice->count = count;
}

void choice_where_is(Choice *choice, const Sheet *sheet, const char *column, Text cell)
{
    narrow(choice, sheet, column, cell, text_equal);
}

static bool lists(Text words, Text cell)
{
    return text_lists(words.data, cell);
}

void choice_where_in(Choice *choice, const Sheet *sheet, const char *column, const char *words)
{
    narrow(choice, sheet, column, text_of(words), lists);
}

typedef struct {
    double value;
    size_t row;
} RankedRow;

static int largest_first(const void *left, const void *right)
{
    const RankedRow *a = left;
    const RankedRow *b = right;
    return a->value != b->value ? COMPARE(b->value, a->value) : COMPARE(a->row, b->row);
}

void choice_sort(Choice *choice, const Sheet *sheet, const char *measure)
{
    ARRAY(RankedRow) ranked = {0};
    for (size_t i = 0; i < choice->count; i++)
        ARRAY_PUSH(&ranked,
                   (RankedRow){fmax(sheet_number(sheet, choice->items[i], measure), -INFINITY),
                               choice->items[i]});
    ARRAY_SORT(&ranked, largest_first);
    for (size_t i = 0; i < ranked.count; i++)
        choice->items[i] = ranked.items[i].row;
    free(ranked.items);
}

void choice_keep(Choice *choice, Sheet *sheet)
{
    size_t width = sheet->names.count;
    for (size_t i = 0; i < choice->count; i++) {
        size_t row = choice->items[i];
        memmove(&sheet->cells.items[i * width], &sheet->cells.items[row * width],
                width * sizeof(SheetCell));
        sheet->origins.items[i] = sheet->origins.items[row];
    }
    sheet->row_count = sheet->origins.count = choice->count;
    sheet->cells.count = choice->count * width;
    free(choice->items);
}

void choice_keep_matching(Sheet *sheet, const char *column, Text glob)
{
    Choice choice = choice_all(sheet);
    narrow(&choice, sheet, column, glob, text_equal);
    if (choice.count == 0) {
        free(choice.items);
        choice = choice_all(sheet);
        narrow(&choice, sheet, column, glob, choice_matches);
    }
    choice_keep(&choice, sheet);
}

void choice_keep_where(Sheet *sheet, const char *condition)
{
    Text glob = text_of(condition);
    Text typed;
    text_split(&glob, '=', &typed);
    int column = sheet_require(sheet, typed, "give -w one of those");
    choice_keep_matching(sheet, sheet->names.items[column].data, glob);
}
