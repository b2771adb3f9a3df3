// Allocators that end the program rather than return NULL, and arrays that grow.
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#include "base/text.h"

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

// Gives `items` room for `needed` elements, at least doubling *capacity.
void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

// Lengthens `items` to `needed` elements. The new ones are zero.
void *memory_extend(void *items, size_t *count, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

// A terminated copy, for the caller to free.
char *text_copy(Text text);

#define NEW(type) ((type *)memory_zeroed(1, sizeof(type)))

// An array starts as {0} and ends with free(array.items). Growing it moves its elements.
// The macros take a pointer to the array, and evaluate their arguments more than once.
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

// NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers
#define ARRAY_ITEM_SIZE(array) (sizeof *(array)->items)

#define ARRAY_RESERVE(array, needed)                                                               \
    ((needed) > (array)->capacity                                                                  \
         ? (void)((array)->items = memory_grow((array)->items, &(array)->capacity, needed,         \
                                               ARRAY_ITEM_SIZE(array)))                            \
         : (void)0)

// ARRAY_PUSH(&points, (Point){1, 2})
#define ARRAY_PUSH(array, ...)                                                                     \
    do {                                                                                           \
        ARRAY_RESERVE(array, (array)->count + 1);                                                  \
        (array)->items[(array)->count] = (__VA_ARGS__);                                            \
        (array)->count++;                                                                          \
    } while (0)

// A pointer to the element at `index`, after adding zeroed elements up to it.
#define ARRAY_AT(array, index)                                                                     \
    ((size_t)(index) >= (array)->count                                                             \
         ? (void)((array)->items =                                                                 \
                      memory_extend((array)->items, &(array)->count, &(array)->capacity,           \
                                    (size_t)(index) + 1, ARRAY_ITEM_SIZE(array)))                  \
         : (void)0,                                                                                \
     &(array)->items[index])

// Past the last element. An empty array may be NULL, to which C lets nothing be added.
#define ARRAY_END(array) ((array)->count ? (array)->items + (array)->count : (array)->items)

#define ARRAY_LAST(array) (&(array)->items[(array)->count - 1])

#define ARRAY_SORT(array, compare)                                                                 \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, ARRAY_ITEM_SIZE(array), compare)   \
                        : (void)0)

#endif
