#include "view/lines.h"

#include "view/printable.h"

enum { INDENT = 4 };

static void pad(Buffer *out, size_t width)
{
    memset(buffer_reserve(out, width), ' ', width);
    out->size += width;
}

static void end_line(Buffer *out)
{
    while (out->size > 0 && out->data[out->size - 1] == ' ')
        out->size--;
    buffer_append_char(out, '\n');
}

// The first line starts at `indent`, and the others at `hanging_indent`.
static void append_wrapped(Buffer *out, const ViewLayout *layout, Text text, size_t indent,
                           size_t hanging_indent)
{
    for (; text.size > 0; indent = hanging_indent) {
        pad(out, indent);
        buffer_append(out, printable_take_line(&text, layout->screen_width - indent));
        end_line(out);
    }
}

// "name: value", where the value starts at least `label_width` after the indent.
static void append_labelled(Buffer *out, const ViewLayout *layout, Text name, Text value,
                            size_t indent, size_t label_width)
{
    Buffer text = {0};
    buffer_append(&text, name);
    buffer_append(&text, TEXT(": "));
    size_t used = printable_width(buffer_text(&text));
    pad(&text, MAX(label_width, used) - used);
    buffer_append(&text, value);
    append_wrapped(out, layout, buffer_text(&text), indent, indent + MAX(label_width, FIT_GAP));
    buffer_free(&text);
}

static void append_in_slot(Buffer *out, const FitSlot *slot, Text text, PrintableKeep keep)
{
    size_t start = out->size;
    size_t width = printable_width(text);
    if (slot->is_number && width < slot->width)
        pad(out, slot->width - width);
    printable_append_cut(out, text, slot->width, keep);
    pad(out, slot->width + FIT_GAP - printable_width(text_from(buffer_text(out), start)));
}

static size_t first_in(const ViewLayout *layout, FitPlace place)
{
    size_t i = 0;
    while (i < layout->count && layout->slots[i].place != place)
        i++;
    return i;
}

static bool has(const ViewLayout *layout, FitPlace place)
{
    return first_in(layout, place) < layout->count;
}

static Text name_of(const ViewLayout *layout, size_t column)
{
    return buffer_text(&layout->columns[column].name);
}

static void append_constants(Buffer *out, const ViewLayout *layout)
{
    size_t label_width = 0;
    for (size_t i = 0; i < layout->count; i++) {
        size_t width = printable_width(name_of(layout, i)) + FIT_GAP;
        if (layout->slots[i].place == FIT_ABOVE_HEADER && width <= layout->screen_width / 2)
            label_width = MAX(label_width, width);
    }
    for (size_t i = 0; i < layout->count; i++)
        if (layout->slots[i].place == FIT_ABOVE_HEADER)
            append_labelled(out, layout, name_of(layout, i),
                            buffer_text(&layout->columns[i].first_cell), 0, label_width);
}

static void append_names(Buffer *out, const ViewLayout *layout, bool is_upper_line)
{
    for (size_t i = 0; i < layout->count; i++) {
        const FitSlot *slot = &layout->slots[i];
        Text name = name_of(layout, i);
        Text upper = text_head(name, slot->fold ? slot->fold - 1 : name.size);
        Text lower = text_from(name, slot->fold ? slot->fold : name.size);
        if (slot->place == FIT_IN_ROW)
            append_in_slot(out, slot, is_upper_line ? upper : lower, PRINTABLE_KEEP_START);
    }
    end_line(out);
}

void view_append_header(Buffer *out, const ViewLayout *layout)
{
    append_constants(out, layout);
    if (!has(layout, FIT_IN_ROW))
        return;
    if (has(layout, FIT_ABOVE_HEADER))
        end_line(out);
    append_names(out, layout, true);
    bool is_folded = false;
    for (size_t i = 0; i < layout->count; i++)
        is_folded |= layout->slots[i].fold > 0;
    if (is_folded)
        append_names(out, layout, false);
}

static void append_cell(Buffer *out, const ViewLayout *layout, size_t column, Text cell)
{
    FitSlot slot = layout->slots[column];
    size_t after_number = slot.is_number ? slot.fraction_width - view_fraction_size(cell) : 0;
    slot.width -= after_number;
    // Packages and paths share their starts.
    bool differs_at_end =
        cell.size > slot.width && text_lists("process package library", name_of(layout, column));
    append_in_slot(out, &slot, cell, differs_at_end ? PRINTABLE_KEEP_END : PRINTABLE_KEEP_START);
    pad(out, after_number);
}

void view_append_row(Buffer *out, const ViewLayout *layout, const Text *cells)
{
    bool has_own_line = has(layout, FIT_IN_ROW);
    for (size_t i = 0; i < layout->count; i++)
        if (layout->slots[i].place == FIT_IN_ROW)
            append_cell(out, layout, i, cells[i]);
    if (has_own_line)
        end_line(out);
    for (size_t i = 0; i < layout->count; i++)
        if (layout->slots[i].place == FIT_UNDER_ROW && cells[i].size > 0)
            append_labelled(out, layout, name_of(layout, i), cells[i], has_own_line ? INDENT : 0,
                            0);
}

void view_append_footer(Buffer *out, const ViewLayout *layout)
{
    if (!has(layout, FIT_LEFT_OUT))
        return;
    Buffer names = {0};
    for (size_t i = 0; i < layout->count; i++)
        if (layout->slots[i].place == FIT_LEFT_OUT)
            buffer_append_listed(&names, name_of(layout, i));
    buffer_append(&names, TEXT("; choose with -c"));
    end_line(out);
    append_labelled(out, layout, TEXT("No room for"), buffer_text(&names), 0, 0);
    buffer_free(&names);
}

void view_append_no_rows(Buffer *out, const ViewLayout *layout)
{
    Buffer names = {0};
    for (size_t i = 0; i < layout->count; i++) {
        buffer_append(&names, name_of(layout, i));
        pad(&names, FIT_GAP);
    }
    append_wrapped(out, layout, buffer_text(&names), 0, 0);
    buffer_append(out, TEXT("(no rows)\n"));
    buffer_free(&names);
}
