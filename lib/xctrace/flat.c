// Each step takes the position of its first byte, and returns the one after its last, or NULL.
#include "xctrace/flat.h"

#include "base/parse.h"
#include "xctrace/plain.h"
#include "xctrace/resolve.h"

_Static_assert((int)RECORD_PADDING == 2 * PLAIN_BLOCK_SIZE, "a spelling is compared in one go");

void flat_learn(FlatColumns *columns, const Schema *schema, Values *values, const Element *row)
{
    size_t position = 0;
    FOR_CHILDREN (cell, row) {
        FlatColumn *column = ARRAY_AT(columns, position);
        column->is_stack = schema->columns.items[position++].is_stack;
        column->slot_id = UINT64_MAX;
        column->spelling_size = 0;
        if (cell->name == NAME_SENTINEL || (cell->name == column->name && column->tag.size > 0))
            continue;
        column->tag = record_name(values->record, cell->name);
        column->name = cell->name;
        column->is_plain = !column->is_stack && resolve_is_plain(values, cell->name);
        if (!column->slot)
            column->slot = store_add_slot(&values->store);
    }
}

// Up to eight digits, and the quote after them.
static inline const char *take_number(const char *at, uint64_t *number)
{
    size_t size = plain_first_set(plain_load(at) == '"');
    if (size - 1 >= 8 || (*number = parse_padded_digits(at, size)) == UINT64_MAX)
        return NULL;
    return at + size + 1;
}

static inline const char *take_ref(FlatColumn *column, ValueStore *store, const char *at)
{
    uint64_t id;
    if (!(at = take_number(at, &id)) || !PLAIN_STARTS(at, "/>") || id >= store->dense_ids.count)
        return NULL;
    uint64_t entry = store->dense_ids.items[id];
    column->value = entry & STORE_PACKED ? column->slot : (Value)entry;
    if (entry & STORE_PACKED && column->slot_id != id) {
        store_unpack(store, column->slot, entry);
        column->slot_id = id;
    }
    bool fits = column->value != VALUE_MISSING && store_tag(store, column->value) == column->name &&
                (!column->is_stack || store_shape(store, column->value) == SHAPE_STACK);
    return fits ? at + 2 : NULL;
}

static inline const char *take_new(FlatColumn *column, const char *at, uint64_t next_id)
{
    uint64_t id;
    if (!column->is_plain || !(at = take_number(at, &id)) || id != next_id ||
        !PLAIN_STARTS(at, " fmt=\""))
        return NULL;
    at = plain_skip(at + strlen(" fmt=\""));
    if (!PLAIN_STARTS(at, "\">"))
        return NULL;
    const char *end = plain_skip(at += 2);
    column->text = (Text){at, (size_t)(end - at)};
    if (end == at || !PLAIN_STARTS(end, "</") || !plain_starts_with(end + 2, column->tag))
        return NULL;
    end += 2 + column->tag.size;
    return *end == '>' ? end + 1 : NULL;
}

static inline Value add_new(FlatColumn *column, ValueStore *store)
{
    uint64_t id = store->dense_ids.count;
    if (store_add_packed(store, column->slot, column->name, column->text)) {
        column->slot_id = id;
        return column->slot;
    }
    Value value = store_add_text(store, column->name, column->text);
    store_set_id(store, id, value);
    return value;
}

static inline const char *take_cell(FlatColumn *column, ValueStore *store, const char *start,
                                    uint64_t *next_id)
{
    column->text.size = 0;
    if (column->spelling_size - 1 < plain_count_same(start, column->spelling))
        return start + column->spelling_size;
    column->spelling_size = 0;
    column->value = VALUE_MISSING;
    if (*start != '<' || column->tag.size == 0 || !plain_starts_with(start + 1, column->tag))
        return PLAIN_STARTS(start, "<sentinel/>") ? start + strlen("<sentinel/>") : NULL;
    const char *at = start + 1 + column->tag.size;
    if (PLAIN_STARTS(at, " id=\""))
        return take_new(column, at + strlen(" id=\""), (*next_id)++);
    if (!PLAIN_STARTS(at, " ref=\"") || !(at = take_ref(column, store, at + strlen(" ref=\""))))
        return NULL;
    memcpy(column->spelling, start, RECORD_PADDING);
    column->spelling_size = at - start <= RECORD_PADDING ? (size_t)(at - start) : 0;
    return at;
}

const char *flat_read(FlatColumns *columns, Values *values, const char *bytes)
{
    ValueStore *store = &values->store;
    if (!PLAIN_STARTS(bytes, "<row>") || store->sparse_ids.count > 0)
        return NULL;
    const char *at = bytes + strlen("<row>");
    Value *cells = values->cells.items;
    uint64_t next_id = store->dense_ids.count;
    Value *cell = cells;
    for (FlatColumn *column = columns->items, *end = ARRAY_END(columns); column < end; column++) {
        if (!(at = take_cell(column, store, at, &next_id)))
            return NULL;
        *cell++ = column->value;
    }
    if (!PLAIN_STARTS(at, "</row>"))
        return NULL;
    for (size_t i = 0; store->dense_ids.count < next_id; i++)
        if (columns->items[i].text.size > 0)
            cells[i] = add_new(&columns->items[i], store);
    return at + strlen("</row>");
}
