// Text is a view of bytes that someone else owns. It has no terminator.
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/macros.h"

typedef struct {
    const char *data;
    size_t size;
} Text;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})
#define BYTES_OF(value) ((Text){(const char *)&(value), sizeof(value)})
#define TEXT_NOT_FOUND ((size_t)-1)

// The two arguments of a "%.*s" in a message, cut to a length that a person will read.
#define TEXT_ARGS(text) (int)((text).size < 200 ? (text).size : 200), (text).data

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline bool text_equal(Text a, Text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool text_is(Text text, const char *string)
{
    return text_equal(text, text_of(string));
}

// Whether it is that ASCII word, in upper, lower or mixed case.
bool text_is_any_case(Text text, const char *word);

// The first `size` bytes, or all if there are fewer.
static inline Text text_head(Text text, size_t size)
{
    return (Text){text.data, size < text.size ? size : text.size};
}

// What follows the first `offset` bytes, which may be nothing.
static inline Text text_from(Text text, size_t offset)
{
    if (offset > text.size)
        offset = text.size;
    return offset ? (Text){text.data + offset, text.size - offset} : text;
}

// Moves up to `size` bytes from the start of `rest` to `bytes`, and returns how many.
static inline size_t text_read(Text *rest, char *bytes, size_t size)
{
    Text part = text_head(*rest, size);
    if (part.size > 0)
        memcpy(bytes, part.data, part.size);
    *rest = text_from(*rest, part.size);
    return part.size;
}

static inline bool text_starts_with(Text text, const char *prefix)
{
    return text_is(text_head(text, strlen(prefix)), prefix);
}

static inline bool text_ends_with(Text text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && text_is(text_from(text, text.size - size), suffix);
}

// Drops `prefix` from the front of `text`, if it is there.
static inline bool text_skip(Text *text, const char *prefix)
{
    if (!text_starts_with(*text, prefix))
        return false;
    *text = text_from(*text, strlen(prefix));
    return true;
}

// What follows the last `separator`, or all if there is none.
static inline Text text_after_last(Text text, char separator)
{
    size_t start = text.size;
    while (start > 0 && text.data[start - 1] != separator)
        start--;
    return text_from(text, start);
}

// The number that up to 8 bytes hold, the lowest first.
static inline uint64_t text_little_endian(Text bytes)
{
    uint64_t number = 0;
    for (size_t i = bytes.size; i-- > 0;)
        number = number << 8 | (uint8_t)bytes.data[i];
    return number;
}

// Byte order, as strcmp gives it.
int text_compare(Text a, Text b);

// The offset of the first `needle`, or TEXT_NOT_FOUND.
size_t text_find(Text text, const char *needle);
bool text_contains(Text text, const char *needle);

// Without the blanks at either end: spaces, tabs, line ends and no-break spaces.
Text text_trim(Text text);

// Moves the next piece of `rest` into `piece`. "a,,b" gives "a", "" and "b", and then false.
// A `rest` whose data is NULL has no pieces.
bool text_split(Text *rest, char separator, Text *piece);

// Whether `word` is in `list`, whose words are separated by spaces.
bool text_lists(const char *list, Text word);

// The length of the valid UTF-8 character that starts `text`, or 0 if there is none.
size_t text_utf8_length(Text text);

#endif
