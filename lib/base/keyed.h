// An array of records that are found by their key, for sums by group. It starts as {0}.
//
//     typedef struct { struct { uint32_t thread, cause; } key; int64_t ns; } Wait;
//     KEYED(Wait) waits = {0};
//     Wait *wait = KEYED_AT(&waits, &(Wait){.key = {thread, cause}});
//
// A record starts with its member `key`, which has no padding.
#ifndef BASE_KEYED_H
#define BASE_KEYED_H

#include "base/intern.h"

#define KEYED(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
        KeyedIndex index;                                                                          \
    }

typedef struct {
    InternSlot *slots;
    size_t capacity;
    uint32_t last; // the position that KEYED_AT gave last
} KeyedIndex;

// The position of the record with that key. A new key is given the position `count`.
uint32_t keyed_position(KeyedIndex *index, const void *items, size_t count, size_t item_size,
                        Text key);

// A pointer to the record with the key of `record`, which is copied in if that key is new.
// It is valid until the next record is added. The arguments are evaluated more than once.
#define KEYED_AT(table, ...)                                                                       \
    ((table)->index.last =                                                                         \
         keyed_position(&(table)->index, (table)->items, (table)->count, ARRAY_ITEM_SIZE(table),   \
                        (Text){(const char *)(__VA_ARGS__), sizeof(table)->items->key}),           \
     (table)->index.last < (table)->count                                                          \
         ? (void)0                                                                                 \
         : (void)(ARRAY_RESERVE(table, (table)->count + 1),                                        \
                  (table)->items[(table)->count++] = *(__VA_ARGS__)),                              \
     &(table)->items[(table)->index.last])

// After ARRAY_SORT, records can no longer be found by key.
#define KEYED_FREE(table) (free((table)->items), free((table)->index.slots))

#endif
