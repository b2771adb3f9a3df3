#include "timeline/fold.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_hex(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

static Text leading(Text text, bool (*belongs)(char))
{
    size_t size = 0;
    while (size < text.size && belongs(text.data[size]))
        size++;
    return text_head(text, size);
}

// The length of the number or id that starts `text`, or 0. Hex letters count only in a long id
// that has a digit, so that words such as "face" stay.
static size_t id_size(Text text, bool starts_word)
{
    enum { SHORTEST_HEX_ID = 6 };
    if (text_starts_with(text, "0x"))
        return 2 + leading(text_from(text, 2), is_hex).size;
    Text hex = starts_word ? leading(text, is_hex) : TEXT("");
    for (size_t i = 0; hex.size >= SHORTEST_HEX_ID && i < hex.size; i++)
        if (is_digit(hex.data[i]))
            return hex.size;
    size_t sign = starts_word && text_starts_with(text, "-");
    size_t digits = leading(text_from(text, sign), is_digit).size;
    return digits ? sign + digits : 0;
}

static bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

// An app is installed under /data/app/~~RANDOM==/PACKAGE-RANDOM==/, with new parts in each build.
static size_t install_id_size(Text text, char last)
{
    enum { BASE64_SIZE = 22 };
    if ((last != '~' && last != '-') || !text_starts_with(text_from(text, BASE64_SIZE), "=="))
        return 0;
    for (size_t i = 0; i < BASE64_SIZE; i++)
        if (!is_letter(text.data[i]) && !is_digit(text.data[i]) && text.data[i] != '-' &&
            text.data[i] != '_')
            return 0;
    return BASE64_SIZE + 2;
}

// Most bytes of most names can start no id, and are copied as they are.
static bool is_plain(Text rest, char last)
{
    char c = rest.data[0];
    return !is_digit(c) && c != '-' && last != '~' && last != '-' &&
           (is_letter(last) || !is_hex(c));
}

void fold_name(Buffer *out, Text name)
{
    char *to = buffer_reserve(out, name.size);
    char last = ' ';
    for (Text rest = text_trim(name); rest.size > 0;) {
        size_t size = 0;
        if (!is_plain(rest, last) && !(size = install_id_size(rest, last)))
            size = id_size(rest, !is_letter(last) && last != '*');
        char c = (char)(size ? '*' : rest.data[0]);
        *to = c;
        to += c != last || (c != ' ' && c != '*');
        last = c;
        rest = text_from(rest, MAX(size, 1));
    }
    out->size = (size_t)(to - out->data);
}
