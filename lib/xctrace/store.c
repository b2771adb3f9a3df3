#include "xctrace/store.h"

#include "tsv/escape.h"

// An id goes into the array if that leaves it no emptier than this, and else into the map.
enum { DENSE_SLACK = 1 << 16, DENSE_FACTOR = 8 };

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

void store_forget_ids(ValueStore *store)
{
    store->dense_ids.count = store->id_count = 0;
    map_free(&store->sparse_ids);
}

void store_free(ValueStore *store)
{
    free(store->words.items);
    free(store->dense_ids.items);
    map_free(&store->sparse_ids);
    buffer_free(&store->escaped);
}
