// Finds the end of plain text in XML, a block at a time. The bytes end in RECORD_PADDING zeros.
#ifndef XCTRACE_PLAIN_H
#define XCTRACE_PLAIN_H

#include <stdint.h>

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

// The position of the first byte that is set, or PLAIN_BLOCK_SIZE.
static inline size_t plain_first_set(ByteVector flags)
{
    uint64_t halves[2];
    memcpy(halves, &flags, sizeof halves);
    if (halves[0])
        return (size_t)__builtin_ctzll(halves[0]) / 8;
    return halves[1] ? 8 + (size_t)__builtin_ctzll(halves[1]) / 8 : PLAIN_BLOCK_SIZE;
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
