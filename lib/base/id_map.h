// A map for the ids of threads, which are mostly small: those index an array. It starts as {0}.
#ifndef BASE_ID_MAP_H
#define BASE_ID_MAP_H

#include "base/map.h"
#include "base/memory.h"

enum { ID_MAP_NEAR = 256 << 10 };

typedef struct {
    ARRAY(uint32_t) near; // each value plus one
    Map far;
} IdMap;

// MAP_ABSENT if it has none.
static inline uint32_t id_map_get(const IdMap *map, uint64_t id)
{
    if (id >= ID_MAP_NEAR)
        return map_get(&map->far, id);
    return id < map->near.count ? map->near.items[id] - 1 : MAP_ABSENT;
}

// MAP_ABSENT removes it.
static inline void id_map_put(IdMap *map, uint64_t id, uint32_t value)
{
    if (id < ID_MAP_NEAR)
        *ARRAY_AT(&map->near, id) = value + 1;
    else if (value == MAP_ABSENT)
        map_remove(&map->far, id);
    else
        map_put(&map->far, id, value);
}

static inline void id_map_free(IdMap *map)
{
    free(map->near.items);
    map_free(&map->far);
}

#endif
