#include "base/memory.h"

#include <stdint.h>
#include <string.h>

#include "base/fail.h"

static void *checked(void *block)
{
    if (!block)
        fail("out of memory; give the program more, or a smaller input");
    return block;
}

void *memory_zeroed(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return checked(NULL);
    return checked(realloc(block, MAX(bytes, 1)));
}

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    *capacity = MAX(MAX(needed, 4), *capacity * 2);
    return memory_resize(items, *capacity, size);
}

void *memory_extend(void *items, size_t *count, size_t *capacity, size_t needed, size_t size)
{
    if (needed > *capacity)
        items = memory_grow(items, capacity, needed, size);
    memset((char *)items + *count * size, 0, (needed - *count) * size);
    *count = needed;
    return items;
}

char *text_copy(Text text)
{
    char *copy = memory_zeroed(text.size + 1, 1);
    if (text.size)
        memcpy(copy, text.data, text.size);
    return copy;
}
