#include "xctrace/held.h"

#include "xctrace/rows.h"

// The key of a detail's column is its name, and how many children of that name came before it.
enum { KEY_ATTRIBUTE = INT32_MAX };

static bool detail_fits(const HeldRows *held, const Record *record, const Element *row)
{
    for (uint32_t i = 0; i < row->attribute_count; i++) {
        uint64_t key = map_pair(record_attributes(record, row)[i].name, KEY_ATTRIBUTE);
        if (map_get(&held->column_of_key, key) == MAP_ABSENT)
            return false;
    }
    return row->attribute_count > 0;
}

bool held_fits(const HeldRows *held, const Values *values, const Element *row)
{
    if (held->row_ends.count == 0)
        return true;
    if (held->is_detail)
        return detail_fits(held, values->record, row);
    return schema_fits(&held->schema, values, row);
}

static void add_named(HeldRows *held, const Record *record, const Element *row, uint64_t key,
                      Value value)
{
    uint32_t column = map_number(&held->column_of_key, key);
    Text name = record_name(record, (uint32_t)(key >> 32));
    if (column == held->schema.columns.count)
        schema_add(&held->schema, record, row, name,
                   (uint32_t)key == KEY_ATTRIBUTE ? TEXT("") : name);
    ARRAY_PUSH(&held->cells, (HeldCell){column, value});
}

static void add_detail(HeldRows *held, Values *values, const Element *row)
{
    const Record *record = values->record;
    for (uint32_t i = 0; i < row->attribute_count; i++) {
        const Attribute *attribute = &record_attributes(record, row)[i];
        add_named(held, record, row, map_pair(attribute->name, KEY_ATTRIBUTE),
                  store_add_text(&values->store, 0, attribute->value));
    }
    const Value *cell = values->cells.items;
    FOR_CHILDREN (child, row) {
        uint32_t namesakes = 0;
        for (const Element *earlier = row + 1; earlier < child; earlier += earlier->span)
            namesakes += earlier->name == child->name;
        add_named(held, record, row, map_pair(child->name, namesakes), *cell++);
    }
}

static void add_by_position(HeldRows *held, const Values *values, const Element *row)
{
    while (held->row_ends.count == 0 && held->schema.columns.count < values->cells.count)
        schema_add(&held->schema, values->record, row, TEXT(""), TEXT(""));
    schema_check_row(&held->schema, values, row);
    schema_learn(&held->schema, values, row);
    for (uint32_t column = 0; column < values->cells.count; column++)
        ARRAY_PUSH(&held->cells, (HeldCell){column, values->cells.items[column]});
}

void held_add(HeldRows *held, Values *values, const Element *row)
{
    if (held->row_ends.count == 0)
        held->is_detail = row->attribute_count > 0;
    if (row->attribute_count == 0 && (held->is_detail || values->cells.count == 0))
        record_fail(values->record, row, "this row has no values; export the file again");
    if (held->is_detail)
        add_detail(held, values, row);
    else
        add_by_position(held, values, row);
    ARRAY_PUSH(&held->row_ends, held->cells.count);
}

void held_write(HeldRows *held, const Store *store, const char *chosen)
{
    Fields fields = fields_make(&held->schema, chosen);
    rows_write_header(&fields);
    size_t width = held->schema.columns.count;
    Value *cells = memory_zeroed(width, sizeof *cells);
    for (size_t row = 0, at = 0; row < held->row_ends.count; row++) {
        memset(cells, 0, width * sizeof *cells);
        for (; at < held->row_ends.items[row]; at++)
            cells[held->cells.items[at].column] = held->cells.items[at].value;
        rows_write(&fields, store, cells);
    }
    free(cells);
    fields_free(&fields);
}

void held_free(HeldRows *held)
{
    schema_free(&held->schema);
    map_free(&held->column_of_key);
    free(held->cells.items);
    free(held->row_ends.items);
}
