#include "base/keyed.h"

static void grow(KeyedIndex *index)
{
    KeyedIndex old = *index;
    index->capacity = old.capacity ? old.capacity * 2 : 16;
    index->slots = memory_resize(NULL, index->capacity, sizeof(InternSlot));
    memset(index->slots, 0xff, index->capacity * sizeof(InternSlot));
    for (size_t i = 0; i < old.capacity; i++) {
        size_t at = old.slots[i].hash & (index->capacity - 1);
        while (old.slots[i].id != INTERN_ABSENT && index->slots[at].id != INTERN_ABSENT)
            at = (at + 1) & (index->capacity - 1);
        if (old.slots[i].id != INTERN_ABSENT)
            index->slots[at] = old.slots[i];
    }
    free(old.slots);
}

uint32_t keyed_position(KeyedIndex *index, const void *items, size_t count, size_t item_size,
                        Text key)
{
    if (count * 5 >= index->capacity * 4)
        grow(index);
    uint32_t hash = (uint32_t)intern_hash(key);
    for (size_t at = hash;; at++) {
        InternSlot *slot = &index->slots[at & (index->capacity - 1)];
        if (slot->id == INTERN_ABSENT)
            *slot = (InternSlot){hash, (uint32_t)count};
        if (slot->id == count ||
            (slot->hash == hash &&
             memcmp((const char *)items + slot->id * item_size, key.data, key.size) == 0))
            return slot->id;
    }
}
