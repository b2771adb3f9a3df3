// Numbers from text. Each parser takes the whole text or returns false, in any locale.
#ifndef BASE_PARSE_H
#define BASE_PARSE_H

#include <stdint.h>

#include "base/text.h"

// Decimal digits, with an optional sign where the type has one.
bool parse_uint(Text text, uint64_t *value);
bool parse_int(Text text, int64_t *value);

// Hexadecimal digits, with an optional 0x.
bool parse_hex(Text text, uint64_t *value);

// A finite decimal with an optional point and exponent, correctly rounded.
bool parse_double(Text text, double *value);

// "250ms", "1.5s" or "2min". The units are ns, us, ms, s, m or min, and h; only 0 needs none.
bool parse_duration(Text text, int64_t *ns);

// The value of the first `count` bytes (1 to 8) at `digits`, or UINT64_MAX unless all are digits.
// It reads eight bytes, and converts them in three multiplications instead of a loop.
static inline uint64_t parse_padded_digits(const char *digits, size_t count)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first digit is the low byte");
    uint64_t word;
    memcpy(&word, digits, sizeof word);
    word = (word ^ 0x3030303030303030U) << (64 - 8 * count);
    if (((word + 0x7676767676767676U) | word) & 0x8080808080808080U)
        return UINT64_MAX;
    word = (word * 2561 >> 8) & 0x00ff00ff00ff00ffU;
    word = (word * 6553601 >> 16) & 0x0000ffff0000ffffU;
    return word * 42949672960001U >> 32;
}

// parse_int, for a text after which eight more bytes may be read.
ALWAYS_INLINE bool parse_padded_int(Text text, int64_t *value)
{
    uint64_t high = 0;
    uint64_t low = UINT64_MAX;
    if (text.size - 1 < 8) {
        low = parse_padded_digits(text.data, text.size);
    } else if (text.size - 1 < 16) {
        high = parse_padded_digits(text.data, text.size - 8);
        low = parse_padded_digits(text.data + text.size - 8, 8);
    }
    if (low == UINT64_MAX || high == UINT64_MAX) {
        int64_t other; // so that `value` can stay in a register
        bool is_parsed = parse_int(text, &other);
        *value = is_parsed ? other : 0;
        return is_parsed;
    }
    *value = (int64_t)(high * 100000000 + low);
    return true;
}

#endif
