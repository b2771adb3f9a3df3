#include "base/map.h"

#include <string.h>

#include "base/memory.h"

static void grow(Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 8;
    map->slots = memory_resize(NULL, map->capacity, sizeof(MapSlot));
    memset(map->slots, 0xff, map->capacity * sizeof(MapSlot));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value != MAP_ABSENT)
            *map_slot(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void map_put(Map *map, uint64_t key, uint32_t value)
{
    if (map->count * 2 >= map->capacity)
        grow(map);
    MapSlot *slot = map_slot(map, key);
    map->count += slot->value == MAP_ABSENT;
    *slot = (MapSlot){key, value};
}

uint32_t map_remove(Map *map, uint64_t key)
{
    uint32_t value = map_get(map, key);
    if (value == MAP_ABSENT)
        return value;
    // Later entries of the run move back into the hole, so that no tombstones pile up.
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(map_slot(map, key) - map->slots);
    for (size_t at = (hole + 1) & mask; map->slots[at].value != MAP_ABSENT; at = (at + 1) & mask) {
        size_t from_home = (at - map_hash(map->slots[at].key)) & mask;
        if (from_home >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole].value = MAP_ABSENT;
    map->count--;
    return value;
}

void map_free(Map *map)
{
    free(map->slots);
    *map = (Map){0};
}
