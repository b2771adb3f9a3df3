#include "xctrace/store.h"

#include "tsv/escape.h"

// An id goes into the array if that leaves it no emptier than this, and else into the map.
enum { DENSE_SLACK = 1 << 16, DENSE_FACTOR = 8 };

// Shorter numbers are few, and referred to often. A character's low four bits tell it from others.
enum { SHORTEST_PACKED = 5, LONGEST_PACKED = 14, PACKED_TAG_SHIFT = 56, PACKED_TAGS = 128 };
enum { SLOT_SIZE = 16, NO_CHARACTER = 0xf };

static Value add(ValueStore *store, uint32_t head, size_t size, const void *bytes,
                 size_t byte_count)
{
    size_t value = store->words.count;
    size_t end = value + STORE_HEAD_WORDS + (byte_count + sizeof(uint32_t) - 1) / sizeof(uint32_t);
    if (end >= UINT32_MAX)
        fail("the export has more than 16 GB of values; export a shorter recording");
    ARRAY_RESERVE(&store->words, end + STORE_PADDING / sizeof(uint32_t));
    uint32_t *words = store->words.items + value;
    words[0] = head;
    words[1] = (uint32_t)size;
    if (byte_count > 0)
        memcpy(words + STORE_HEAD_WORDS, bytes, byte_count);
    store->words.count = end;
    return (Value)value;
}

void store_init(ValueStore *store)
{
    *store = (ValueStore){0};
    store_add_cell(store, 0, TEXT(""));
}

Value store_add_cell(ValueStore *store, uint32_t tag, Text cell)
{
    return add(store, tag << STORE_SHAPE_BITS | SHAPE_TEXT, cell.size, cell.data, cell.size);
}

Value store_add_text(ValueStore *store, uint32_t tag, Text raw)
{
    if (tsv_is_plain(raw))
        return store_add_cell(store, tag, raw);
    store->escaped.size = 0;
    tsv_escape(&store->escaped, raw);
    return store_add_cell(store, tag, buffer_text(&store->escaped));
}

Value store_add_parts(ValueStore *store, uint32_t tag, Shape shape, const Value *parts,
                      size_t count)
{
    return add(store, tag << STORE_SHAPE_BITS | shape, count, parts, count * sizeof *parts);
}

void store_set_id(ValueStore *store, uint64_t id, Value value)
{
    if (id == store->dense_ids.count)
        ARRAY_PUSH(&store->dense_ids, value);
    else if (id < store->dense_ids.count || id < store->id_count * DENSE_FACTOR + DENSE_SLACK)
        *ARRAY_AT(&store->dense_ids, id) = value;
    else
        map_put(&store->sparse_ids, id, value);
    store->id_count++;
}

Value store_add_slot(ValueStore *store)
{
    static const char room[SLOT_SIZE];
    return store_add_cell(store, 0, (Text){room, SLOT_SIZE});
}

static char *fill_slot(ValueStore *store, Value slot, uint32_t tag, size_t size)
{
    uint32_t *words = store->words.items + slot;
    words[0] = tag << STORE_SHAPE_BITS | SHAPE_TEXT;
    words[1] = (uint32_t)size;
    return (char *)(words + STORE_HEAD_WORDS);
}

// Four bits for each of `size` characters, from 1 to 8, and NO_CHARACTER for the rest of eight.
// UINT64_MAX unless all are digits, minus signs or points.
static inline uint64_t pack_eight(const char *padded, size_t size)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t word;
    memcpy(&word, padded, sizeof word);
    uint64_t used = UINT64_MAX >> (64 - 8 * size);
    word &= used;
    // Each term sets the top bit of a byte: from '-' on, not '/', and up to '9'.
    uint64_t fits = (word + ones * (0x80 - '-')) & ((word ^ ones * '/') + ones * 0x7f) &
                    ~(word + ones * (0x7f - '9')) & ~word;
    if (~fits & used & ones * 0x80)
        return UINT64_MAX;
    word = (word | ~used) & ones * 0xf;
    word = (word | word >> 4) & 0x00ff00ff00ff00ffU;
    word = (word | word >> 8) & 0x0000ffff0000ffffU;
    return (word | word >> 16) & UINT32_MAX;
}

bool store_add_packed(ValueStore *store, Value slot, uint32_t tag, Text text)
{
    if (text.size < SHORTEST_PACKED || text.size > LONGEST_PACKED || tag >= PACKED_TAGS)
        return false;
    uint64_t low = pack_eight(text.data, MIN(text.size, 8));
    uint64_t high = text.size > 8 ? pack_eight(text.data + 8, text.size - 8) : UINT32_MAX;
    if ((low | high) > UINT32_MAX)
        return false;
    uint64_t entry = (low | high << 32) & (((uint64_t)1 << PACKED_TAG_SHIFT) - 1);
    ARRAY_PUSH(&store->dense_ids, STORE_PACKED | (uint64_t)tag << PACKED_TAG_SHIFT | entry);
    store->id_count++;
    memcpy(fill_slot(store, slot, tag, text.size), text.data, SLOT_SIZE);
    return true;
}

void store_unpack(ValueStore *store, Value slot, uint64_t entry)
{
    char text[SLOT_SIZE] = {0};
    size_t size = 0;
    for (uint64_t rest = entry; size < LONGEST_PACKED && (rest & 0xf) != NO_CHARACTER; rest >>= 4)
        text[size++] = "0123456789   -."[rest & 0xf];
    memcpy(fill_slot(store, slot, (uint32_t)(entry >> PACKED_TAG_SHIFT) % PACKED_TAGS, size), text,
           SLOT_SIZE);
}

Value store_keep_packed(ValueStore *store, uint64_t id)
{
    Value value = store_add_slot(store);
    store_unpack(store, value, store->dense_ids.items[id]);
    store->dense_ids.items[id] = value;
    return value;
}

void store_keep_all_packed(ValueStore *store)
{
    for (; store->first_packed < store->dense_ids.count; store->first_packed++)
        store_find_id(store, store->first_packed);
}

void store_forget_ids(ValueStore *store)
{
    store->first_packed = store->dense_ids.count = store->id_count = 0;
    map_free(&store->sparse_ids);
}

void store_free(ValueStore *store)
{
    free(store->words.items);
    free(store->dense_ids.items);
    map_free(&store->sparse_ids);
    buffer_free(&store->escaped);
}
