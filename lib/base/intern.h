// Numbers distinct texts from 0, in the order first seen, and keeps one copy of each.
// Any bytes will do, so a struct without padding can be a key. A table starts as {0}.
#ifndef BASE_INTERN_H
#define BASE_INTERN_H

#include <stdint.h>

#include "base/memory.h"
#include "base/text.h"

#define INTERN_ABSENT UINT32_MAX

// This many bytes after a kept text may be read, so short ones can be copied in one move.
enum { INTERN_PADDING = 32 };

typedef struct {
    uint32_t hash, id;
} InternSlot;

typedef struct {
    ARRAY(Text) texts;
    InternSlot *slots;
    size_t capacity;
    ARRAY(void *) blocks;
    char *room;
    size_t room_size;
} Intern;

uint64_t intern_hash(Text text);

uint32_t intern_add(Intern *intern, Text text);

// The number of a text that was added, or INTERN_ABSENT.
uint32_t intern_find(const Intern *intern, Text text);

// The kept copy. It has a terminator, and stays where it is until intern_free.
static inline Text intern_text(const Intern *intern, uint32_t id)
{
    return intern->texts.items[id];
}

static inline size_t intern_count(const Intern *intern)
{
    return intern->texts.count;
}

// Leaves an empty table that can be used again.
void intern_free(Intern *intern);

#endif
