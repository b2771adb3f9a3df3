// Numbers as plain decimals: a point, no exponent and no grouping, in any locale.
// Each function writes at `out`, which has FORMAT_ROOM bytes, and returns the end.
#ifndef BASE_FORMAT_H
#define BASE_FORMAT_H

#include <stdint.h>
#include <string.h>

enum { FORMAT_ROOM = 352, FORMAT_MAX_DECIMALS = 18 };

// The eight digits of a value below 10^8, one to a byte, without a division per digit.
static inline uint64_t format_spread_digits(uint64_t value)
{
    uint64_t fours = value / 10000 | (value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007fU;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000fU;
    return tens | (twos - tens * 10) << 8;
}

static inline char *format_eight_digits(char *out, uint64_t value)
{
    uint64_t digits = format_spread_digits(value) | 0x3030303030303030U;
    memcpy(out, &digits, sizeof digits);
    return out + 8;
}

static inline char *format_up_to_eight_digits(char *out, uint64_t value)
{
    uint64_t digits = format_spread_digits(value);
    int zeros = __builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    digits = (digits | 0x3030303030303030U) >> (8 * zeros);
    memcpy(out, &digits, sizeof digits);
    return out + 8 - zeros;
}

enum { FORMAT_BLOCK = 100000000 };

char *format_many_digits(char *out, uint64_t value);

static inline __attribute__((always_inline)) char *format_uint(char *out, uint64_t value)
{
    return value < FORMAT_BLOCK ? format_up_to_eight_digits(out, value)
                                : format_many_digits(out, value);
}

// Times in order seldom differ before their last eight digits, so a clock keeps the others.
// It starts as {0}.
typedef struct {
    uint64_t base;
    size_t size;
    char digits[24];
} FormatClock;

static inline char *format_time(char *out, FormatClock *clock, uint64_t ts)
{
    if (ts < FORMAT_BLOCK)
        return format_up_to_eight_digits(out, ts);
    if (ts < clock->base || ts - clock->base >= FORMAT_BLOCK) {
        clock->base = ts - ts % FORMAT_BLOCK;
        clock->size = (size_t)(format_uint(clock->digits, ts / FORMAT_BLOCK) - clock->digits);
    }
    memcpy(out, clock->digits, 16);
    return format_eight_digits(out + clock->size, ts - clock->base);
}

static inline char *format_int(char *out, int64_t value)
{
    if (value >= 0)
        return format_uint(out, (uint64_t)value);
    *out = '-';
    return format_uint(out + 1, 0 - (uint64_t)value);
}

// Lower case, after "0x".
char *format_hex(char *out, uint64_t value);

// Exactly value / 10^scale, rounded half away from zero: (1500, 6, 3) gives "0.002".
// decimals <= scale <= FORMAT_MAX_DECIMALS.
char *format_scaled(char *out, int64_t value, int scale, int decimals);

// As "%.*f", but never "-0.0". What is not finite is missing, and gives nothing.
char *format_fixed(char *out, double value, int decimals);

// The fewest digits that read back as the same double. What is not finite gives nothing.
char *format_double(char *out, double value);

#endif
