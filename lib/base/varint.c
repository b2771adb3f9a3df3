#include "base/varint.h"

size_t wire_slow_varint(const char *at, const char *end, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < WIRE_MAX_VARINT_SIZE && i < (size_t)(end - at); i++) {
        *value |= (uint64_t)(at[i] & 0x7f) << (7 * i);
        if (!(at[i] & 0x80))
            return i + 1;
    }
    return 0;
}

size_t wire_count_varints(Wire packed)
{
    uint32_t count = 0;
    for (const char *at = packed.at; at < packed.end; at++)
        count += !(*at & 0x80);
    return count;
}

enum { SHORT_SIZE = 4 };

// Of bytes that come at least N places into their varint: the sums of their low seven bits.
typedef struct {
    uint32_t from[SHORT_SIZE];
    uint8_t is_long;
} PlaceSums;

// The SHORT_SIZE bytes before `bytes` can be read. The compiler makes vector code of this.
static PlaceSums sum_places(const uint8_t *bytes, size_t size)
{
    PlaceSums sums = {{0}, 0};
    for (const uint8_t *at = bytes; at < bytes + size; at++) {
        uint8_t first = *at & 0x7f;
        uint8_t second = at[-1] & 0x80 ? first : 0;
        uint8_t third = at[-2] & 0x80 ? second : 0;
        uint8_t fourth = at[-3] & 0x80 ? third : 0;
        sums.from[0] += first;
        sums.from[1] += second;
        sums.from[2] += third;
        sums.from[3] += fourth;
        sums.is_long |= at[0] & at[-1] & at[-2] & at[-3];
    }
    return sums;
}

bool wire_sum_short_varints(Wire packed, uint64_t *sum)
{
    enum { MOST_BYTES = UINT32_MAX / 0x7f };
    const char *start = packed.at;
    uint64_t value = 0;
    for (*sum = 0; packed.at < packed.end && packed.at - start < SHORT_SIZE; *sum += value)
        if (!wire_varint(&packed, &value) || value >> 7 * SHORT_SIZE)
            return false;
    if (wire_is_done(&packed))
        return true;
    if (packed.end[-1] & 0x80 || packed.end - packed.at > MOST_BYTES)
        return false;
    PlaceSums sums = sum_places((const uint8_t *)packed.at, (size_t)(packed.end - packed.at));
    for (int place = 0; place < SHORT_SIZE; place++)
        *sum += (uint64_t)(sums.from[place] - (place + 1 < SHORT_SIZE ? sums.from[place + 1] : 0))
                << 7 * place;
    return !(sums.is_long & 0x80);
}
