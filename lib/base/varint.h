// Protobuf's varints. All readers give the same values, and differ in the sizes that they are
// fastest at.
#ifndef BASE_VARINT_H
#define BASE_VARINT_H

#include <stdint.h>

#include "base/text.h"

enum { WIRE_MAX_VARINT_SIZE = 10 };

typedef struct {
    const char *at, *end;
} Wire;

static inline Wire wire_of(Text message)
{
    return (Wire){message.data, message.size ? message.data + message.size : message.data};
}

// After a loop over wire_next: whether it stopped at the end, and not at a broken field.
static inline bool wire_is_done(const Wire *wire)
{
    return wire->at == wire->end;
}

// The size of the varint at `at`, or 0 if it is broken.
size_t wire_slow_varint(const char *at, const char *end, uint64_t *value);

// The next three take a varint from 8, 4 or 2 bytes that can all be read, with no branch on its
// size. They give false if it is longer.

// Each byte of `spread` still has seven bits. Such words are in the same order as their values.
ALWAYS_INLINE bool wire_spread_varint(const char **at, uint64_t *spread)
{
    uint64_t word;
    memcpy(&word, *at, sizeof word);
    uint64_t last_bytes = ~word & 0x8080808080808080U;
    if (!last_bytes)
        return false;
    *at += (unsigned)__builtin_ctzll(last_bytes) / 8 + 1;
    *spread = word & (last_bytes ^ (last_bytes - 1)) & 0x7f7f7f7f7f7f7f7fU;
    return true;
}

ALWAYS_INLINE bool wire_varint_in_4(const char **at, uint32_t *value)
{
    uint32_t word;
    memcpy(&word, *at, sizeof word);
    uint32_t last_bytes = ~word & 0x80808080U;
    if (!last_bytes)
        return false;
    *at += (unsigned)__builtin_ctz(last_bytes) / 8 + 1;
    word &= last_bytes ^ (last_bytes - 1);
    word = (word & 0x007f007fU) | (word & 0x7f007f00U) >> 1;
    *value = (word & 0x3fffU) | word >> 16 << 14;
    return true;
}

ALWAYS_INLINE bool wire_varint_in_2(const char **at, uint32_t *value)
{
    uint32_t low = (uint8_t)(*at)[0];
    uint32_t high = (uint8_t)(*at)[1] & -(low >> 7);
    if (high & 0x80)
        return false;
    *at += 1 + (low >> 7);
    *value = (low & 0x7f) | high << 7;
    return true;
}

// The value of a word from wire_spread_varint.
ALWAYS_INLINE uint64_t wire_gather(uint64_t word)
{
    word = (word & 0x007f007f007f007fU) | (word & 0x7f007f007f007f00U) >> 1;
    word = (word & 0x00003fff00003fffU) | (word & 0x3fff00003fff0000U) >> 2;
    return (word & 0x000000000fffffffU) | (word & 0x0fffffff00000000U) >> 4;
}

// The size of a message, from four bytes that can all be read. A recorder spells nearly all in one
// way, so the branch is predicted, and the next field need not wait for the arithmetic.
ALWAYS_INLINE bool wire_size_in_word(const char **at, uint32_t *size)
{
    uint32_t word;
    memcpy(&word, *at, sizeof word);
    *size = word & 0x7f;
    if (word >> 7 == 0x00808080 >> 7) // padded to four bytes
        *at += 4;
    else if (!(word & 0x80))
        *at += 1;
    else
        return wire_varint_in_4(at, size);
    return true;
}

// For a varint whose size cannot be predicted.
ALWAYS_INLINE bool wire_any_varint(Wire *wire, uint64_t *value)
{
    uint64_t spread;
    if (wire->end - wire->at >= 8 && wire_spread_varint(&wire->at, &spread)) {
        *value = wire_gather(spread);
        return true;
    }
    if (wire_is_done(wire))
        return false;
    uint64_t slow_value = 0;
    size_t size = wire_slow_varint(wire->at, wire->end, &slow_value);
    *value = slow_value;
    wire->at = size ? wire->at + size : wire->at;
    return size > 0;
}

// For one that mostly has up to four bytes.
ALWAYS_INLINE bool wire_short_varint(Wire *wire, uint64_t *value)
{
    uint32_t found;
    if (wire->end - wire->at < 4 || !wire_varint_in_4(&wire->at, &found))
        return wire_any_varint(wire, value);
    *value = found;
    return true;
}

// For one that mostly has one byte or two.
ALWAYS_INLINE bool wire_tiny_varint(Wire *wire, uint64_t *value)
{
    uint32_t found;
    if (wire->end - wire->at < 2 || !wire_varint_in_2(&wire->at, &found))
        return wire_any_varint(wire, value);
    *value = found;
    return true;
}

// For one that is mostly a single byte.
ALWAYS_INLINE bool wire_varint(Wire *wire, uint64_t *value)
{
    if (wire->at == wire->end || *wire->at & 0x80)
        return wire_any_varint(wire, value);
    *value = (uint8_t)*wire->at++;
    return true;
}

// How many varints end in these bytes.
size_t wire_count_varints(Wire packed);

// False if one has more than four bytes, or the last is cut off.
bool wire_sum_short_varints(Wire packed, uint64_t *sum);

#endif
