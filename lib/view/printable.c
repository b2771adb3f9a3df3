#include "view/printable.h"

#include <utf8proc.h>

enum { ZERO_WIDTH_NON_JOINER = 0x200c, ZERO_WIDTH_JOINER = 0x200d, NOT_UTF8 = -1 };

typedef struct {
    int32_t code;
    size_t size;
} CodePoint;

static CodePoint first_code_point(Text text)
{
    if ((unsigned char)text.data[0] < 0x80)
        return (CodePoint){text.data[0], 1};
    int32_t code;
    utf8proc_ssize_t size =
        utf8proc_iterate((const uint8_t *)text.data, (utf8proc_ssize_t)text.size, &code);
    return size > 0 ? (CodePoint){code, (size_t)size} : (CodePoint){NOT_UTF8, 1};
}

static size_t width_of(CodePoint point)
{
    if (point.size == 1)
        return 1;
    // Terminals differ from utf8proc in two things: an Indian vowel sign takes a cell, and the
    // later letters of a Korean syllable share the cells of the first.
    const utf8proc_property_t *property = utf8proc_get_property(point.code);
    if (property->category == UTF8PROC_CATEGORY_MC)
        return 1;
    bool continues_syllable = property->boundclass == UTF8PROC_BOUNDCLASS_V ||
                              property->boundclass == UTF8PROC_BOUNDCLASS_T;
    return continues_syllable ? 0 : property->charwidth;
}

static bool is_harmless(CodePoint point)
{
    if (point.size == 1)
        return point.code >= ' ' && point.code != 0x7f;
    switch (utf8proc_category(point.code)) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
        return false;
    case UTF8PROC_CATEGORY_CF: // Persian and emoji need the joiners
        return point.code == ZERO_WIDTH_JOINER || point.code == ZERO_WIDTH_NON_JOINER;
    default:
        return true;
    }
}

static void append_escape(Buffer *out, CodePoint point, unsigned char first_byte)
{
    if (point.code == '\t' || point.code == '\n' || point.code == '\r')
        buffer_printf(out, "\\%c", point.code == '\t' ? 't' : point.code == '\n' ? 'n' : 'r');
    else if (point.size == 1)
        buffer_printf(out, "\\x%02x", first_byte);
    else
        buffer_printf(out, point.code > 0xffff ? "\\U%08x" : "\\u%04x", (unsigned)point.code);
}

void printable_append(Buffer *out, Text raw)
{
    size_t copied = 0;
    for (size_t at = 0; at < raw.size;) {
        CodePoint point = first_code_point(text_from(raw, at));
        if (!is_harmless(point)) {
            buffer_append(out, text_from(text_head(raw, at), copied));
            append_escape(out, point, (unsigned char)raw.data[at]);
            copied = at + point.size;
        }
        at += point.size;
    }
    buffer_append(out, text_from(raw, copied));
}

size_t printable_width(Text text)
{
    size_t width = 0;
    while (text.size > 0) {
        CodePoint point = first_code_point(text);
        width += width_of(point);
        text = text_from(text, point.size);
    }
    return width;
}

// An accent has no width, so it stays with its letter.
static Text head_within(Text text, size_t width)
{
    size_t size = 0;
    while (size < text.size) {
        CodePoint point = first_code_point(text_from(text, size));
        if (width_of(point) > width)
            break;
        width -= width_of(point);
        size += point.size;
    }
    return text_head(text, size);
}

static Text tail_within(Text text, size_t width)
{
    for (size_t left = printable_width(text); text.size > 0;) {
        CodePoint point = first_code_point(text);
        if (left <= width && width_of(point) > 0)
            break;
        left -= width_of(point);
        text = text_from(text, point.size);
    }
    return text;
}

void printable_append_cut(Buffer *out, Text text, size_t width, PrintableKeep keep)
{
    if (head_within(text, width).size == text.size) {
        buffer_append(out, text);
    } else if (keep == PRINTABLE_KEEP_START) {
        buffer_append(out, head_within(text, width - 1));
        buffer_append(out, TEXT("…"));
    } else {
        buffer_append(out, TEXT("…"));
        buffer_append(out, tail_within(text, width - 1));
    }
}

static bool can_break_at(Text text, size_t at)
{
    return at == text.size || text.data[at] == ' ' || text.data[at - 1] == ';';
}

Text printable_take_line(Text *rest, size_t width)
{
    Text line = head_within(*rest, width);
    size_t size = line.size;
    while (size > 0 && !can_break_at(*rest, size))
        size--;
    line.size = size > 0 ? size : line.size;
    *rest = text_from(*rest, line.size);
    while (text_skip(rest, " "))
        continue;
    return text_trim(line);
}
