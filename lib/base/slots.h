// Gives each thing that is open, such as a frame or a binder call, a place in the caller's array.
// Places are used again, so the array is as long as the most that were open at once.
#ifndef BASE_SLOTS_H
#define BASE_SLOTS_H

#include "base/map.h"
#include "base/memory.h"

// It starts as {0}.
typedef struct {
    Map places;
    ARRAY(uint32_t) vacant;
} Slots;

// The place of `key`, which gets one if it has none.
static inline uint32_t slots_claim(Slots *slots, uint64_t key)
{
    uint32_t place = map_get(&slots->places, key);
    if (place == MAP_ABSENT) {
        place = slots->vacant.count ? slots->vacant.items[--slots->vacant.count]
                                    : (uint32_t)slots->places.count;
        map_put(&slots->places, key, place);
    }
    return place;
}

// The place that `key` had, or MAP_ABSENT.
static inline uint32_t slots_release(Slots *slots, uint64_t key)
{
    uint32_t place = map_remove(&slots->places, key);
    if (place != MAP_ABSENT)
        ARRAY_PUSH(&slots->vacant, place);
    return place;
}

static inline void slots_free(Slots *slots)
{
    map_free(&slots->places);
    free(slots->vacant.items);
    *slots = (Slots){0};
}

#endif
