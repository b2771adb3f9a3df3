#include "xctrace/schemaless.h"

// The key of a detail's column is its name, and how many children of that name came before it.
enum { KEY_ATTRIBUTE = INT32_MAX };

static bool detail_fits(const SchemalessRows *rows, const Record *record, const Element *row)
{
    for (uint32_t i = 0; i < row->attribute_count; i++) {
        uint64_t key = map_pair(record_attributes(record, row)[i].name, KEY_ATTRIBUTE);
        if (map_get(&rows->column_of_key, key) == MAP_ABSENT)
            return false;
    }
    return row->attribute_count > 0;
}

bool schemaless_fits(const SchemalessRows *rows, const Values *values, const Element *row)
{
    if (rows->row_ends.count == 0)
        return true;
    if (rows->is_detail)
        return detail_fits(rows, values->record, row);
    return schema_fits(&rows->schema, values, row);
}

static void add_named(SchemalessRows *rows, const Record *record, const Element *row, uint64_t key,
                      Value value)
{
    uint32_t column = map_number(&rows->column_of_key, key);
    Text name = record_name(record, (uint32_t)(key >> 32));
    if (column == rows->schema.columns.count)
        schema_add(&rows->schema, record, row, name,
                   (uint32_t)key == KEY_ATTRIBUTE ? TEXT("") : name);
    ARRAY_PUSH(&rows->cells, (SchemalessCell){column, value});
}

static void add_detail(SchemalessRows *rows, Values *values, const Element *row)
{
    const Record *record = values->record;
    for (uint32_t i = 0; i < row->attribute_count; i++) {
        const Attribute *attribute = &record_attributes(record, row)[i];
        add_named(rows, record, row, map_pair(attribute->name, KEY_ATTRIBUTE),
                  store_add_text(&values->store, 0, attribute->value));
    }
    const Value *cell = values->cells.items;
    FOR_CHILDREN (child, row) {
        uint32_t same_names = 0;
        for (const Element *earlier = row + 1; earlier < child; earlier += earlier->span)
            same_names += earlier->name == child->name;
        add_named(rows, record, row, map_pair(child->name, same_names), *cell++);
    }
}

static void add_by_position(SchemalessRows *rows, const Values *values, const Element *row)
{
    while (rows->row_ends.count == 0 && rows->schema.columns.count < values->cells.count)
        schema_add(&rows->schema, values->record, row, TEXT(""), TEXT(""));
    schema_check_row(&rows->schema, values, row);
    schema_infer_types(&rows->schema, values, row);
    for (uint32_t column = 0; column < values->cells.count; column++)
        ARRAY_PUSH(&rows->cells, (SchemalessCell){column, values->cells.items[column]});
}

void schemaless_add(SchemalessRows *rows, Values *values, const Element *row)
{
    if (rows->row_ends.count == 0)
        rows->is_detail = row->attribute_count > 0;
    if (row->attribute_count == 0 && (rows->is_detail || values->cells.count == 0))
        record_fail(values->record, row, "this row has no values; export the file again");
    if (rows->is_detail)
        add_detail(rows, values, row);
    else
        add_by_position(rows, values, row);
    ARRAY_PUSH(&rows->row_ends, rows->cells.count);
}

bool schemaless_next(SchemalessRows *rows, Values *values)
{
    if (rows->rows_given == rows->row_ends.count)
        return false;
    values->cells.count = 0;
    *ARRAY_AT(&values->cells, rows->schema.columns.count - 1) = VALUE_MISSING;
    for (size_t end = rows->row_ends.items[rows->rows_given++]; rows->cells_given < end;) {
        SchemalessCell cell = rows->cells.items[rows->cells_given++];
        values->cells.items[cell.column] = cell.value;
    }
    return true;
}

void schemaless_free(SchemalessRows *rows)
{
    schema_free(&rows->schema);
    map_free(&rows->column_of_key);
    free(rows->cells.items);
    free(rows->row_ends.items);
}
