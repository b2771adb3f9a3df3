#include "base/text.h"

#include <strings.h>

int text_compare(Text a, Text b)
{
    size_t common = a.size < b.size ? a.size : b.size;
    int order = common ? memcmp(a.data, b.data, common) : 0;
    return order ? order : COMPARE(a.size, b.size);
}

bool text_is_any_case(Text text, const char *word)
{
    return text.size == strlen(word) && strncasecmp(text.data, word, text.size) == 0;
}

size_t text_find(Text text, const char *needle)
{
    size_t size = strlen(needle);
    for (size_t at = 0; size > 0 && at + size <= text.size; at++) {
        const char *first = memchr(text.data + at, needle[0], text.size - size - at + 1);
        if (!first)
            break;
        at = (size_t)(first - text.data);
        if (memcmp(first, needle, size) == 0)
            return at;
    }
    return TEXT_NOT_FOUND;
}

bool text_contains(Text text, const char *needle)
{
    return text_find(text, needle) != TEXT_NOT_FOUND;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

Text text_trim(Text text)
{
    static const char no_break_space[] = "\xc2\xa0";
    for (;;) {
        while (text.size > 0 && is_blank(text.data[0]))
            text = (Text){text.data + 1, text.size - 1};
        while (text.size > 0 && is_blank(text.data[text.size - 1]))
            text.size--;
        if (text_ends_with(text, no_break_space))
            text.size -= 2;
        else if (!text_skip(&text, no_break_space))
            break;
    }
    return text;
}

bool text_split(Text *rest, char separator, Text *piece)
{
    if (!rest->data)
        return false;
    const char *found = memchr(rest->data, separator, rest->size);
    *piece = found ? (Text){rest->data, (size_t)(found - rest->data)} : *rest;
    *rest = found ? text_from(*rest, piece->size + 1) : (Text){NULL, 0};
    return true;
}

bool text_lists(const char *list, Text word)
{
    Text listed;
    for (Text rest = text_of(list); text_split(&rest, ' ', &listed);)
        if (text_equal(listed, word))
            return true;
    return false;
}

size_t text_utf8_length(Text text)
{
    if (text.size == 0)
        return 0;
    const unsigned char *bytes = (const unsigned char *)text.data;
    unsigned lead = bytes[0];
    if (lead < 0x80)
        return 1;
    size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc2 || lead > 0xf4 || text.size < length)
        return 0;
    // The second byte's range rules out overlong forms, surrogates and what is past U+10FFFF.
    unsigned low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (bytes[1] < low || bytes[1] > high)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return length;
}
