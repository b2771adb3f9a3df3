// Finds the end of plain text in XML, a block at a time. The bytes end in RECORD_PADDING zeros.
#ifndef XCTRACE_PLAIN_H
#define XCTRACE_PLAIN_H

#include <stdint.h>

#include "base/scan.h"
#include "base/text.h"

enum { PLAIN_BLOCK_SIZE = 16 };

// The compiler turns these into SSE2, NEON or plain loops.
typedef signed char ByteVector __attribute__((vector_size(PLAIN_BLOCK_SIZE)));

#define PLAIN_STARTS(at, literal) (memcmp(at, literal, sizeof(literal) - 1) == 0)

static inline ByteVector plain_load(const char *at)
{
    ByteVector block;
    memcpy(&block, at, sizeof block);
    return block;
}

// Bit N is set if byte N is, whose bits are all the same.
static inline uint32_t plain_bits(ByteVector flags)
{
#if defined(__SSE2__)
    return (uint32_t)_mm_movemask_epi8((__m128i)flags);
#else
    const uint64_t tops = 0x8080808080808080U;
    const uint64_t gather = 0x0002040810204081U;
    uint64_t halves[2];
    memcpy(halves, &flags, sizeof halves);
    return (uint32_t)((halves[0] & tops) * gather >> 56 | (halves[1] & tops) * gather >> 56 << 8);
#endif
}

// The position of the first byte that is set, or PLAIN_BLOCK_SIZE.
static inline size_t plain_first_set(ByteVector flags)
{
    return (size_t)__builtin_ctz(plain_bits(flags) | 1U << PLAIN_BLOCK_SIZE);
}

// Passes over ASCII that means nothing in XML.
static inline const char *plain_skip(const char *at)
{
    size_t count;
    do {
        ByteVector block = plain_load(at);
        count = plain_first_set((block < ' ') | (block == '"') | (block == '&') | (block == '<') |
                                (block == ']'));
        at += count;
    } while (count == PLAIN_BLOCK_SIZE);
    return at;
}

// How many bytes are the same at the start of two blocks from each.
static inline size_t plain_count_same(const char *a, const char *b)
{
    uint32_t same = plain_bits(plain_load(a) == plain_load(b)) |
                    plain_bits(plain_load(a + PLAIN_BLOCK_SIZE) == plain_load(b + PLAIN_BLOCK_SIZE))
                        << PLAIN_BLOCK_SIZE;
    return (size_t)__builtin_ctzll(~(uint64_t)same);
}

// The name is padded too.
static inline bool plain_starts_with(const char *at, Text name)
{
    size_t same = 0;
    size_t count;
    do {
        count = plain_first_set(plain_load(at + same) != plain_load(name.data + same));
        same += count;
    } while (count == PLAIN_BLOCK_SIZE && same < name.size);
    return same >= name.size;
}

#endif
