#include "base/parse.h"

#include <math.h>

#include "base/memory.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

// Drops a sign, and tells whether it was a minus.
static bool take_sign(Text *text)
{
    return !text_skip(text, "+") && text_skip(text, "-");
}

static Text take_digits(Text *text)
{
    size_t count = 0;
    while (count < text->size && is_digit(text->data[count]))
        count++;
    Text digits = text_head(*text, count);
    *text = text_from(*text, count);
    return digits;
}

bool parse_uint(Text text, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < text.size; i++)
        if (!is_digit(text.data[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, text.data[i] - '0', &sum))
            return false;
    *value = sum;
    return text.size > 0;
}

bool parse_int(Text text, int64_t *value)
{
    bool negative = take_sign(&text);
    uint64_t magnitude;
    if (!parse_uint(text, &magnitude) || magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

bool parse_hex(Text text, uint64_t *value)
{
    if (!text_skip(&text, "0x"))
        text_skip(&text, "0X");
    uint64_t sum = 0;
    for (size_t i = 0; i < text.size; i++) {
        int letter = text.data[i] | 0x20;
        if (sum >> 60 || !(is_digit(text.data[i]) || (letter >= 'a' && letter <= 'f')))
            return false;
        sum = sum << 4 | (uint64_t)(letter >= 'a' ? letter - 'a' + 10 : letter - '0');
    }
    *value = sum;
    return text.size > 0;
}

static uint64_t append_digits(uint64_t value, Text digits)
{
    for (size_t i = 0; i < digits.size; i++)
        value = value * 10 + (uint64_t)(digits.data[i] - '0');
    return value;
}

// No program sets a locale, so strtod reads a point.
static bool parse_with_strtod(Text text, double *value)
{
    char copy[512];
    if (text.size >= sizeof copy)
        return false;
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    *value = strtod(copy, NULL);
    return isfinite(*value);
}

bool parse_double(Text text, double *value)
{
    static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                           1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                           1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    Text rest = text;
    bool negative = take_sign(&rest);
    Text whole = take_digits(&rest);
    Text fraction = text_skip(&rest, ".") ? take_digits(&rest) : TEXT("");
    size_t digit_count = whole.size + fraction.size;
    if (digit_count == 0)
        return false;
    if (text_skip(&rest, "e") || text_skip(&rest, "E")) {
        take_sign(&rest);
        return take_digits(&rest).size > 0 && rest.size == 0 && parse_with_strtod(text, value);
    }
    if (rest.size > 0)
        return false;
    uint64_t digits = append_digits(append_digits(0, whole), fraction);
    if (digit_count >= COUNT_OF(powers_of_ten) || digits > (uint64_t)1 << 53)
        return parse_with_strtod(text, value);
    // Both numbers are exact, so the one division rounds correctly.
    double magnitude = (double)digits / powers_of_ten[fraction.size];
    *value = negative ? -magnitude : magnitude;
    return true;
}

static uint64_t unit_ns(Text unit)
{
    static const struct {
        const char *name;
        uint64_t ns;
    } units[] = {{"ns", 1},         {"us", 1000},       {"\xc2\xb5s", 1000},  {"ms", 1000000},
                 {"s", 1000000000}, {"m", 60000000000}, {"min", 60000000000}, {"h", 3600000000000}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_is(unit, units[i].name))
            return units[i].ns;
    return 0;
}

bool parse_duration(Text text, int64_t *ns)
{
    Text whole = take_digits(&text);
    Text fraction = text_skip(&text, ".") ? take_digits(&text) : TEXT("");
    size_t digit_count = whole.size + fraction.size;
    if (digit_count == 0 || digit_count > 19)
        return false;
    uint64_t digits = append_digits(append_digits(0, whole), fraction);
    uint64_t unit = digits == 0 && text.size == 0 ? 1 : unit_ns(text_trim(text));
    __uint128_t total = (__uint128_t)digits * unit;
    for (size_t i = 0; i < fraction.size; i++)
        total /= 10;
    *ns = (int64_t)total;
    return unit != 0 && total <= INT64_MAX;
}
