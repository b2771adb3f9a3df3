#include "report/wording.h"

#include <math.h>

// Macrobenchmark ends a metric's name with its unit.
ReadableUnit wording_unit(const Sheet *sheet, size_t row)
{
    static const char *const units[][2] = {{"Ms", "ms"}, {"Ns", "ns"}, {"Kb", "KiB"}};
    if (!text_is(sheet_text(sheet, row, "table"), "benchmark"))
        return units_of_column(sheet_text(sheet, row, "measure"));
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_ends_with(sheet_text(sheet, row, "name"), units[i][0]))
            return units_readable(text_of(units[i][1]));
    return units_readable(TEXT(""));
}

void wording_value(Buffer *out, const Sheet *sheet, size_t row, const char *column)
{
    double value = sheet_number(sheet, row, column);
    if (isnan(value))
        buffer_append(out, TEXT("none"));
    else
        units_append(out, value, wording_unit(sheet, row));
}

static void append_signed(Buffer *out, const Sheet *sheet, size_t row, const char *column)
{
    if (sheet_number(sheet, row, column) > 0)
        buffer_append_char(out, '+');
    wording_value(out, sheet, row, column);
}

bool wording_has_share(const Sheet *compare, size_t row)
{
    return sheet_number(compare, row, "old") > 0 && sheet_number(compare, row, "new") >= 0 &&
           !text_starts_with(sheet_text(compare, row, "measure"), "overrun");
}

void wording_change(Buffer *out, const Sheet *compare, size_t row)
{
    append_signed(out, compare, row, "delta");
    if (wording_has_share(compare, row))
        buffer_printf(out, " (%+.1f %%)", sheet_number(compare, row, "delta_pct"));
}

static void append_name(Buffer *out, const char *before, Text cell, NameWriter write_name)
{
    if (cell.size == 0)
        return;
    buffer_append(out, text_of(before));
    write_name(out, cell);
}

void wording_explanation(Buffer *out, const Sheet *explain, size_t row, NameWriter write_name)
{
    Text cause = sheet_text(explain, row, "cause");
    Text slice_change = sheet_text(explain, row, "slice_change");
    append_signed(out, explain, row, "explained");
    if (text_is(sheet_text(explain, row, "table"), "frames") &&
        !text_starts_with(sheet_text(explain, row, "measure"), "hitch"))
        buffer_append(out, TEXT(" a frame"));
    bool is_hang = text_is(sheet_text(explain, row, "table"), "hangs");
    append_name(out, is_hang ? " of hangs blamed on " : " in ", sheet_text(explain, row, "slice"),
                write_name);
    if (slice_change.size > 0) {
        buffer_printf(out, " (%s", slice_change.data);
        append_name(out, " from ", sheet_text(explain, row, "old_slice"), write_name);
        buffer_append_char(out, ')');
    }
    bool is_noun = text_lists("rail process function", cause);
    if (cause.size > 0)
        buffer_printf(out, is_noun ? " in the %s" : ", %s", cause.data);
    append_name(out, is_noun ? " " : ": ", sheet_text(explain, row, "culprit"), write_name);
    if (!isnan(sheet_number(explain, row, "explained_pct")))
        buffer_printf(out, "; %.0f %% of the change", sheet_number(explain, row, "explained_pct"));
}

void wording_budget(Buffer *out, const Sheet *check, size_t row)
{
    static const char *const limits[] = {"min", "max"};
    buffer_printf(out, "%s: ", sheet_text(check, row, "verdict").data);
    wording_value(out, check, row, "value");
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (!isnan(sheet_number(check, row, limits[i]))) {
            buffer_printf(out, ", %s ", limits[i]);
            wording_value(out, check, row, limits[i]);
        }
}
