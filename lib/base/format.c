#include "base/format.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static const double exact_integer_limit = 9007199254740992.0; // 2^53

static uint64_t power_of_ten(int exponent)
{
    uint64_t power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

char *format_many_digits(char *out, uint64_t value)
{
    uint64_t high = value / FORMAT_BLOCK;
    if (high < FORMAT_BLOCK)
        out = format_up_to_eight_digits(out, high);
    else
        out = format_eight_digits(format_up_to_eight_digits(out, high / FORMAT_BLOCK),
                                  high % FORMAT_BLOCK);
    return format_eight_digits(out, value % FORMAT_BLOCK);
}

char *format_hex(char *out, uint64_t value)
{
    *out++ = '0';
    *out++ = 'x';
    for (int shift = (63 - __builtin_clzll(value | 1)) / 4 * 4; shift >= 0; shift -= 4)
        *out++ = "0123456789abcdef"[value >> shift & 15];
    return out;
}

// Writes units / 10^decimals.
static char *format_units(char *out, bool negative, uint64_t units, int decimals)
{
    uint64_t one = power_of_ten(decimals);
    if (negative && units)
        *out++ = '-';
    out = format_uint(out, units / one);
    if (decimals == 0)
        return out;
    // The leading 1 keeps the fraction's zeros, and the point takes its place.
    char *end = format_uint(out, one + units % one);
    *out = '.';
    return end;
}

char *format_scaled(char *out, int64_t value, int scale, int decimals)
{
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    uint64_t step = power_of_ten(scale - decimals);
    return format_units(out, value < 0, (magnitude + step / 2) / step, decimals);
}

char *format_fixed(char *out, double value, int decimals)
{
    if (!isfinite(value))
        return out;
    double scaled = fabs(value) * (double)power_of_ten(decimals);
    double nearest = nearbyint(scaled);
    // Only near a tie could the product's own rounding have changed the last digit.
    if (scaled < 1e12 && fabs(scaled - nearest) < 0.499)
        return format_units(out, value < 0, (uint64_t)nearest, decimals);
    size_t size = (size_t)snprintf(out, FORMAT_ROOM, "%.*f", decimals, value);
    if (strspn(out, "-0.") == size)
        return format_units(out, false, 0, decimals);
    return out + size;
}

// Lays out the digits of "%e" around a point, since no format of printf is both short and plain.
static char *format_any_double(char *out, double value)
{
    char scientific[32];
    int count = 14;
    do
        snprintf(scientific, sizeof scientific, "%.*e", count++, fabs(value));
    while (count < 17 && strtod(scientific, NULL) != fabs(value));
    int exponent = (int)strtol(scientific + count + 2, NULL, 10);
    char *digits = scientific + 1;
    digits[0] = scientific[0];
    while (count > 1 && digits[count - 1] == '0')
        count--;
    if (value < 0)
        *out++ = '-';
    int last = exponent - count + 1;
    for (int place = exponent > 0 ? exponent : 0; place >= 0 || place >= last; place--) {
        if (place == -1)
            *out++ = '.';
        *out++ = (char)(place <= exponent && place >= last ? digits[exponent - place] : '0');
    }
    return out;
}

char *format_double(char *out, double value)
{
    if (!isfinite(value))
        return out;
    double magnitude = fabs(value);
    double scale = 1;
    for (int decimals = 0; decimals <= 15 && magnitude * scale < exact_integer_limit; decimals++) {
        uint64_t units = (uint64_t)nearbyint(magnitude * scale);
        if ((double)units / scale == magnitude)
            return format_units(out, value < 0, units, decimals);
        scale *= 10;
    }
    return format_any_double(out, value);
}
