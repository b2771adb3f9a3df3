// A hash map from any 64-bit key to a 32-bit value, usually an index. It starts as {0}.
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

#define MAP_ABSENT UINT32_MAX

typedef struct {
    uint64_t key;
    uint32_t value; // MAP_ABSENT in a free slot
} MapSlot;

typedef struct {
    MapSlot *slots;
    size_t capacity, count;
} Map;

static inline uint64_t map_hash(uint64_t key)
{
    __uint128_t product = (__uint128_t)(key ^ 0x2d358dccaa6c78a5U) * 0x9e3779b97f4a7c15U;
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

// One key from two numbers.
static inline uint64_t map_pair(uint32_t high, uint32_t low)
{
    return high * ((uint64_t)1 << 32) + low;
}

// One key from two of 64 bits. Different pairs meet about once in 2^64.
static inline uint64_t map_combine(uint64_t first, uint64_t second)
{
    return map_hash(first) + second;
}

// The slot that holds `key`, or the free one where it would go. The map has slots.
static inline MapSlot *map_slot(const Map *map, uint64_t key)
{
    size_t mask = map->capacity - 1;
    size_t at = map_hash(key) & mask;
    while (map->slots[at].key != key && map->slots[at].value != MAP_ABSENT)
        at = (at + 1) & mask;
    return &map->slots[at];
}

static inline uint32_t map_get(const Map *map, uint64_t key)
{
    return map->count ? map_slot(map, key)->value : MAP_ABSENT;
}

// Adds or replaces. The value is not MAP_ABSENT.
void map_put(Map *map, uint64_t key, uint32_t value);

// The key's number: keys count from 0 in the order that they were first asked for.
static inline uint32_t map_number(Map *map, uint64_t key)
{
    uint32_t number = map_get(map, key);
    if (number == MAP_ABSENT) {
        number = (uint32_t)map->count;
        map_put(map, key, number);
    }
    return number;
}

// Returns the value that the key had, or MAP_ABSENT.
uint32_t map_remove(Map *map, uint64_t key);

// Leaves an empty map that can be used again.
void map_free(Map *map);

#endif
