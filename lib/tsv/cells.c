#include "tsv/cells.h"

#include "base/scan.h"

typedef uint32_t EightOffsets __attribute__((vector_size(32)));

// For each pattern of eight bits, the offsets after the set ones. A loop over the bits would be
// mispredicted in every row of a trace, whose kinds fill different cells.
static struct {
    EightOffsets offsets[256];
    size_t sizes[256]; // of the offsets that count, in bytes
    EightOffsets step; // as a constant, GCC would build it anew for each use
} patterns;

static void make_patterns(void)
{
    for (unsigned bits = 0; bits < 256; bits++) {
        size_t count = 0;
        for (unsigned bit = 0; bit < 8; bit++)
            if (bits >> bit & 1)
                patterns.offsets[bits][count++] = bit + 1;
        patterns.sizes[bits] = count * sizeof(uint32_t);
    }
    patterns.step += 8;
}

ALWAYS_INLINE CellCount find(Text text, uint32_t *starts,
                             uint64_t (*scan_for)(const char *bytes, char wanted))
{
    if (patterns.sizes[1] == 0)
        make_patterns();
    char *next = (char *)(starts + 1);
    size_t lines = 0;
    starts[0] = 0;
    EightOffsets base = {0};
    EightOffsets step = patterns.step;
    uint64_t next_newlines = scan_for(text.data, '\n');
    uint64_t next_tabs = scan_for(text.data, '\t');
    for (size_t at = 0; at < text.size; at += SCAN_SIZE) {
        uint64_t newlines = next_newlines;
        uint64_t ends = next_tabs | newlines;
        // Scanning a turn ahead saves a third of the time, since the offsets need not wait for it.
        if (__builtin_expect(text.size - at > SCAN_SIZE, 1)) {
            next_newlines = scan_for(text.data + at + SCAN_SIZE, '\n');
            next_tabs = scan_for(text.data + at + SCAN_SIZE, '\t');
        } else {
            ends &= scan_first(text.size - at);
        }
        if (ends == 0) {
            base += step << 3;
            continue;
        }
        lines += (size_t)__builtin_popcountll(ends & newlines);
#pragma GCC unroll 8
        for (unsigned byte = 0; byte < 8; byte++, ends >>= 8, base += step) {
            EightOffsets offsets = patterns.offsets[ends & 0xff] + base;
            memcpy(next, &offsets, sizeof offsets);
            next += patterns.sizes[ends & 0xff];
        }
    }
    return (CellCount){(size_t)(next - (char *)starts) / sizeof *starts - 1, lines};
}

CellCount cells_find_portable(Text text, uint32_t *starts)
{
    return find(text, starts, scan);
}

#if defined(__x86_64__)
#include <immintrin.h>

__attribute__((target("avx2"))) static inline uint64_t scan_avx2(const char *bytes, char wanted)
{
    const __m256i_u *blocks = (const __m256i_u *)bytes;
    __m256i pattern = _mm256_set1_epi8(wanted);
    __m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256(blocks), pattern);
    __m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256(blocks + 1), pattern);
    return (unsigned)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

__attribute__((target("avx2"))) static CellCount find_avx2(Text text, uint32_t *starts)
{
    return find(text, starts, scan_avx2);
}
#endif

CellCount cells_find(Text text, uint32_t *starts)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2"))
        return find_avx2(text, starts);
#endif
    return cells_find_portable(text, starts);
}
