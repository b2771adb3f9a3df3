#include "tsv/numeral.h"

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

bool numeral_parse(Text rest, Numeral *parts)
{
    *parts = (Numeral){0};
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

bool numeral_has_groups(const Numeral *parts, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (parts->runs[i].size != 3 || parts->marks[i - 1] != parts->marks[0])
            return false;
    Text first = parts->runs[0];
    return count == 1 || (first.size >= 1 && first.size <= 3 && first.data[0] != '0');
}

char numeral_last_mark(const Numeral *parts)
{
    return parts->marks[parts->run_count - 2];
}

bool numeral_may_have_decimals(const Numeral *parts)
{
    size_t count = parts->run_count;
    return count > 1 && numeral_last_mark(parts) != ' ' && numeral_has_groups(parts, count - 1) &&
           (count == 2 || parts->marks[0] != numeral_last_mark(parts));
}

char numeral_add_mark(char seen, char mark)
{
    return (char)(!seen || seen == mark ? mark : BOTH_MARKS);
}

char numeral_note_decimal_mark(char seen, Text cell, bool is_percent)
{
    Numeral parts;
    if (!numeral_parse(text_trim(cell), &parts) || parts.exponent.size > 0 ||
        parts.runs[parts.run_count - 1].size == 0 || !numeral_may_have_decimals(&parts) ||
        (!is_percent && numeral_has_groups(&parts, parts.run_count)))
        return seen;
    return numeral_add_mark(seen, numeral_last_mark(&parts));
}
