// The values of an export, kept for the refs that may come. A ref can reach back to the first row,
// so nothing is ever dropped, and each value costs only its text and 16 bytes. Most values of a
// large export are numbers, and those are packed into the 8 bytes that their id takes.
#ifndef XCTRACE_STORE_H
#define XCTRACE_STORE_H

#include "base/buffer.h"
#include "base/map.h"

// The position of a value in the store. The missing one is an empty text.
typedef uint32_t Value;
enum { VALUE_MISSING = 0 };

// This many bytes after a value's text may be read.
enum { STORE_PADDING = 32 };

// Any value but a text is a list of parts, which are values. The first part is what a cell shows.
typedef enum { SHAPE_TEXT, SHAPE_SHOWN, SHAPE_TASK, SHAPE_BINARY, SHAPE_FRAME, SHAPE_STACK } Shape;
enum { SHOWN_FMT, SHOWN_EXACT, SHOWN_PARTS };
enum { TASK_SHOWN, TASK_NAME, TASK_ID, TASK_PROCESS, TASK_PARTS }; // a thread or process
enum { BINARY_NAME, BINARY_PATH, BINARY_LOAD_ADDRESS, BINARY_SYSTEM, BINARY_PARTS };
enum {
    FRAME_LABEL,
    FRAME_SOURCE,
    FRAME_ADDRESS,
    FRAME_BINARY,
    FRAME_OFFSET,
    FRAME_SYSTEM,
    FRAME_PARTS
};
// The parts of a stack are its frames, leaf first, and then the list of the system's libraries
// among them. A binary or frame of the system has its library's name as its part SYSTEM.

// A value is a word with its tag and shape, a word with its size, and then its bytes or parts.
enum { STORE_HEAD_WORDS = 2, STORE_SHAPE_BITS = 8 };

// The entry of an id is a Value or, with this bit, a tag and four bits for each character.
#define STORE_PACKED ((uint64_t)1 << 63)

typedef struct {
    ARRAY(uint32_t) words;
    ARRAY(uint64_t) dense_ids; // xctrace counts its ids from 1
    size_t first_packed;       // no id below it is packed
    Map sparse_ids;
    size_t id_count;
    Buffer escaped;
} ValueStore;

void store_init(ValueStore *store);
void store_free(ValueStore *store);

// `tag` is the name of the value's element. Adding a value moves the texts of the others.
Value store_add_text(ValueStore *store, uint32_t tag, Text raw);
Value store_add_cell(ValueStore *store, uint32_t tag, Text cell);
Value store_add_parts(ValueStore *store, uint32_t tag, Shape shape, const Value *parts,
                      size_t count);

void store_set_id(ValueStore *store, uint64_t id, Value value);
void store_forget_ids(ValueStore *store);

// A slot is a value that can be written again, with the text of a packed id.
Value store_add_slot(ValueStore *store);
void store_unpack(ValueStore *store, Value slot, uint64_t entry);

// Gives the next dense id a number, which it also puts in the slot. False if that does not pack.
// The text is padded.
bool store_add_packed(ValueStore *store, Value slot, uint32_t tag, Text text);

// These give a packed id a value that lasts.
Value store_keep_packed(ValueStore *store, uint64_t id);
void store_keep_all_packed(ValueStore *store);

// VALUE_MISSING if the id was not set.
static inline Value store_find_id(ValueStore *store, uint64_t id)
{
    uint64_t entry = id < store->dense_ids.count ? store->dense_ids.items[id] : VALUE_MISSING;
    if (entry != VALUE_MISSING)
        return entry & STORE_PACKED ? store_keep_packed(store, id) : (Value)entry;
    Value value = map_get(&store->sparse_ids, id);
    return value == MAP_ABSENT ? VALUE_MISSING : value;
}

// Every value that is added from now on is at least this one.
static inline Value store_next_value(const ValueStore *store)
{
    return (Value)store->words.count;
}

static inline uint32_t store_tag(const ValueStore *store, Value value)
{
    return store->words.items[value] >> STORE_SHAPE_BITS;
}

static inline Shape store_shape(const ValueStore *store, Value value)
{
    return (Shape)(store->words.items[value] & ((1 << STORE_SHAPE_BITS) - 1));
}

// The number of bytes or parts.
static inline size_t store_size(const ValueStore *store, Value value)
{
    return store->words.items[value + 1];
}

// VALUE_MISSING if the value has another shape, or fewer parts.
static inline Value store_part(const ValueStore *store, Value value, Shape shape, size_t part)
{
    if (store_shape(store, value) != shape || part >= store_size(store, value))
        return VALUE_MISSING;
    return store->words.items[value + STORE_HEAD_WORDS + part];
}

static inline size_t store_frame_count(const ValueStore *store, Value value)
{
    return store_shape(store, value) == SHAPE_STACK ? store_size(store, value) - 1 : 0;
}

// What a cell shows of the value, with its escapes.
static inline Text store_cell(const ValueStore *store, Value value)
{
    while (store_shape(store, value) != SHAPE_TEXT)
        value = store_part(store, value, store_shape(store, value), 0);
    return (Text){(const char *)(store->words.items + value + STORE_HEAD_WORDS),
                  store_size(store, value)};
}

// The element's own text, where a cell shows its fmt.
static inline Value store_exact(const ValueStore *store, Value value)
{
    bool is_shown = store_shape(store, value) == SHAPE_SHOWN;
    return is_shown ? store_part(store, value, SHAPE_SHOWN, SHOWN_EXACT) : value;
}

#endif
