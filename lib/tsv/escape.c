#include "tsv/escape.h"

#include "base/parse.h"

typedef enum { RAW_TEXT, RAW_FRAME, LOOSE_CELL } TextForm;

static bool is_plain_byte(char c)
{
    return c >= ' ' && c < '\x7f' && c != '\\';
}

// A quote would start a quoted field, and the other would pass for a failed filter's last line.
static bool has_misleading_start(Text text)
{
    return text.size > 0 &&
           (text.data[0] == '"' || (text.data[0] == '#' && text_starts_with(text, "#error:")));
}

// A byte that is not plain gets its top bit from one of these terms.
static uint64_t unplain_bytes(const char *eight)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t word;
    memcpy(&word, eight, sizeof word);
    return (word | (word + ones) | (word - ones * ' ') | ((word ^ ones * '\\') - ones)) & ones << 7;
}

bool tsv_is_plain(Text raw)
{
    uint64_t unplain = has_misleading_start(raw);
    if (raw.size < 8) {
        for (size_t i = 0; i < raw.size; i++)
            unplain |= !is_plain_byte(raw.data[i]);
        return !unplain;
    }
    for (size_t i = 0; i + 8 < raw.size; i += 8)
        unplain |= unplain_bytes(raw.data + i);
    return !(unplain | unplain_bytes(raw.data + raw.size - 8));
}

// The length of the escape that starts `cell`, and the byte it stands for; 0 if there is none.
static size_t read_escape(Text cell, char *byte)
{
    static const char letters[] = "tnr\\";
    if (cell.size < 2 || cell.data[0] != '\\')
        return 0;
    const char *letter = memchr(letters, cell.data[1], sizeof letters - 1);
    if (letter) {
        *byte = "\t\n\r\\"[letter - letters];
        return 2;
    }
    uint64_t code;
    if (cell.data[1] != 'x' || cell.size < 4 || !parse_hex((Text){cell.data + 2, 2}, &code))
        return 0;
    *byte = (char)code;
    return 4;
}

static void append_escape(Buffer *out, char byte)
{
    static const char hex[] = "0123456789abcdef";
    static const char named[] = "\t\n\r\\";
    const char *name = memchr(named, byte, sizeof named - 1);
    unsigned char code = (unsigned char)byte;
    if (name)
        buffer_append(out, (Text){(char[]){'\\', "tnr\\"[name - named]}, 2});
    else
        buffer_append(out, (Text){(char[]){'\\', 'x', hex[code >> 4], hex[code & 15]}, 4});
}

// How many of the first bytes can be copied as they are.
static size_t copyable_length(Text text, TextForm form)
{
    size_t at = 0;
    while (at < text.size) {
        char c = text.data[at];
        size_t length = 0;
        if (is_plain_byte(c))
            length = form != RAW_FRAME || (c != ';' && c != '`');
        else if (c & 0x80)
            length = text_utf8_length(text_from(text, at));
        else if (form == LOOSE_CELL)
            length = read_escape(text_from(text, at), &c);
        if (length == 0)
            break;
        at += length;
    }
    return at;
}

static void escape(Buffer *out, Text text, TextForm form)
{
    size_t length = has_misleading_start(text) ? 0 : copyable_length(text, form);
    while (length < text.size) {
        buffer_append(out, text_head(text, length));
        append_escape(out, text.data[length]);
        text = text_from(text, length + 1);
        length = copyable_length(text, form);
    }
    buffer_append(out, text);
}

void tsv_escape(Buffer *out, Text raw)
{
    if (tsv_is_plain(raw))
        buffer_append(out, raw);
    else
        escape(out, raw, RAW_TEXT);
}

void tsv_escape_frame(Buffer *out, Text raw)
{
    escape(out, raw, RAW_FRAME);
}

void tsv_escape_loose(Buffer *out, Text cell)
{
    escape(out, cell, LOOSE_CELL);
}

void tsv_unescape(Buffer *out, Text cell)
{
    while (cell.size > 0) {
        char byte = cell.data[0];
        size_t length = read_escape(cell, &byte);
        buffer_append_char(out, byte);
        cell = text_from(cell, length ? length : 1);
    }
}
