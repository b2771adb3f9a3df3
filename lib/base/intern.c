#include "base/intern.h"

#include "base/map.h"

enum { FIRST_BLOCK_SIZE = 256, BLOCK_DOUBLINGS = 10 };

static uint64_t load(const char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

// The last load overlaps the one before, which saves a loop over the odd bytes.
uint64_t intern_hash(Text text)
{
    const char *bytes = text.data;
    size_t size = text.size;
    uint64_t hash = size * 0x9e3779b97f4a7c15U;
    if (size >= 8) {
        for (size_t at = 0; at + 8 < size; at += 8)
            hash = map_hash(hash ^ load(bytes + at, 8));
        hash ^= load(bytes + size - 8, 8);
    } else if (size >= 4) {
        hash ^= load(bytes, 4) << 32 | load(bytes + size - 4, 4);
    } else if (size > 0) {
        hash ^= load(bytes, 1) << 16 | load(bytes + size / 2, 1) << 8 | load(bytes + size - 1, 1);
    }
    return map_hash(hash);
}

static InternSlot *find_slot(const Intern *intern, Text text, uint32_t hash)
{
    size_t mask = intern->capacity - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        InternSlot *slot = &intern->slots[at];
        if (slot->id == INTERN_ABSENT ||
            (slot->hash == hash && text_equal(intern_text(intern, slot->id), text)))
            return slot;
    }
}

static void grow(Intern *intern)
{
    InternSlot *old = intern->slots;
    size_t old_capacity = intern->capacity;
    intern->capacity = old_capacity ? old_capacity * 2 : 16;
    intern->slots = memory_resize(NULL, intern->capacity, sizeof(InternSlot));
    memset(intern->slots, 0xff, intern->capacity * sizeof(InternSlot));
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].id != INTERN_ABSENT)
            *find_slot(intern, intern_text(intern, old[i].id), old[i].hash) = old[i];
    free(old);
}

static Text keep(Intern *intern, Text text)
{
    if (text.size >= intern->room_size) {
        size_t block_size = (size_t)FIRST_BLOCK_SIZE << MIN(intern->blocks.count, BLOCK_DOUBLINGS);
        intern->room_size = MAX(block_size, text.size + 1);
        intern->room = memory_zeroed(intern->room_size + INTERN_PADDING, 1);
        ARRAY_PUSH(&intern->blocks, intern->room);
    }
    Text kept = {intern->room, text.size};
    if (text.size)
        memcpy(intern->room, text.data, text.size);
    intern->room += text.size + 1;
    intern->room_size -= text.size + 1;
    return kept;
}

uint32_t intern_add(Intern *intern, Text text)
{
    if (intern->texts.count * 5 >= intern->capacity * 4)
        grow(intern);
    uint32_t hash = (uint32_t)intern_hash(text);
    InternSlot *slot = find_slot(intern, text, hash);
    if (slot->id == INTERN_ABSENT) {
        *slot = (InternSlot){hash, (uint32_t)intern->texts.count};
        ARRAY_PUSH(&intern->texts, keep(intern, text));
    }
    return slot->id;
}

uint32_t intern_find(const Intern *intern, Text text)
{
    return intern->capacity ? find_slot(intern, text, (uint32_t)intern_hash(text))->id
                            : INTERN_ABSENT;
}

void intern_free(Intern *intern)
{
    for (size_t i = 0; i < intern->blocks.count; i++)
        free(intern->blocks.items[i]);
    free(intern->blocks.items);
    free(intern->texts.items);
    free(intern->slots);
    *intern = (Intern){0};
}
