// Finds a byte in 64 at once: SSE2, NEON, or a portable twin that the tests hold them against.
#ifndef BASE_SCAN_H
#define BASE_SCAN_H

#include <stdint.h>
#include <string.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum { SCAN_SIZE = 64 };

static inline uint64_t scan_portable(const char *bytes, char wanted)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t mask = 0;
    for (int at = 0; at < SCAN_SIZE; at += 8) {
        uint64_t word;
        memcpy(&word, bytes + at, sizeof word);
        word ^= ones * (unsigned char)wanted;
        uint64_t zero_bytes = ~(((word & ones * 0x7f) + ones * 0x7f) | word) & ones * 0x80;
        mask |= (zero_bytes * 0x0002040810204081U >> 56) << at;
    }
    return mask;
}

// Bit N is set if bytes[N] is `wanted`. All SCAN_SIZE bytes must be readable.
static inline uint64_t scan(const char *bytes, char wanted)
{
#if defined(__SSE2__)
    const __m128i_u *blocks = (const __m128i_u *)bytes;
    __m128i pattern = _mm_set1_epi8(wanted);
    uint64_t a = (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(blocks), pattern));
    uint64_t b = (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(blocks + 1), pattern));
    uint64_t c = (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(blocks + 2), pattern));
    uint64_t d = (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(blocks + 3), pattern));
    return a | b << 16 | c << 32 | d << 48;
#elif defined(__aarch64__)
    const uint8_t *start = (const uint8_t *)bytes;
    uint8x16_t pattern = vdupq_n_u8((uint8_t)wanted);
    uint8x16_t bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201U));
    uint8x16_t a = vandq_u8(vceqq_u8(vld1q_u8(start), pattern), bits);
    uint8x16_t b = vandq_u8(vceqq_u8(vld1q_u8(start + 16), pattern), bits);
    uint8x16_t c = vandq_u8(vceqq_u8(vld1q_u8(start + 32), pattern), bits);
    uint8x16_t d = vandq_u8(vceqq_u8(vld1q_u8(start + 48), pattern), bits);
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
#else
    return scan_portable(bytes, wanted);
#endif
}

// The bits of the first `count` bytes, which may be all of them.
static inline uint64_t scan_first(size_t count)
{
    return count >= SCAN_SIZE ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

#endif
