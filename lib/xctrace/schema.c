#include "xctrace/schema.h"

#include "xctrace/backtrace.h"

void schema_append_name(Buffer *out, Text mnemonic)
{
    for (size_t i = 0; i < mnemonic.size; i++) {
        char c = mnemonic.data[i];
        if (c == '%')
            buffer_append(out, TEXT("pct"));
        else if (c == '-' || c == ' ')
            buffer_append_char(out, '_');
        else
            buffer_append_char(out, (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c));
    }
}

void schema_add(Schema *schema, const Record *record, const Element *element, Text mnemonic,
                Text type)
{
    if (schema->columns.count == SCHEMA_MAX_COLUMNS)
        record_fail(record, element, "more than %d columns; check that it is the right file",
                    SCHEMA_MAX_COLUMNS);
    Buffer name = {0};
    schema_append_name(&name, mnemonic);
    SchemaColumn column = {.name = intern_add(&schema->texts, buffer_text(&name))};
    column.type = intern_add(&schema->texts, type);
    column.is_stack = backtrace_is_type(type);
    column.is_called_stack =
        text_is(buffer_text(&name), "stack") || text_is(buffer_text(&name), "backtrace");
    ARRAY_PUSH(&schema->columns, column);
    buffer_free(&name);
}

Schema schema_read(const Record *record, const Element *element)
{
    Schema schema = {0};
    FOR_CHILDREN (child, element)
        if (record_is(record, child, "col"))
            schema_add(&schema, record, child, record_child_text(record, child, "mnemonic"),
                       record_child_text(record, child, "engineering-type"));
    return schema;
}

void schema_free(Schema *schema)
{
    intern_free(&schema->texts);
    free(schema->columns.items);
    *schema = (Schema){0};
}

bool schema_equal(const Schema *a, const Schema *b)
{
    bool equal = a->columns.count == b->columns.count;
    for (size_t i = 0; equal && i < a->columns.count; i++)
        equal = text_equal(schema_name(a, i), schema_name(b, i));
    return equal;
}

bool schema_fits(const Schema *schema, const Values *values, const Element *row)
{
    if (values->cells.count != schema->columns.count)
        return false;
    size_t column = 0;
    FOR_CHILDREN (cell, row) {
        Text tag = record_name(values->record, cell->name);
        Text type = schema_type(schema, column++);
        if (cell->name != NAME_SENTINEL && type.size > 0 && !text_equal(tag, type) &&
            !text_is(type, "any") && !(backtrace_is_type(tag) && backtrace_is_type(type)))
            return false;
    }
    return true;
}

void schema_check_row(const Schema *schema, const Values *values, const Element *row)
{
    if (values->cells.count != schema->columns.count)
        record_fail(values->record, row,
                    "this row has %zu cells, but its table has %zu columns; export the file again",
                    values->cells.count, schema->columns.count);
    const Element *cell = row + 1;
    for (size_t i = 0; i < values->cells.count; i++, cell += cell->span) {
        const SchemaColumn *column = &schema->columns.items[i];
        Value value = values->cells.items[i];
        bool wants_stack = column->is_stack || (column->is_called_stack && cell->span > 1);
        if (wants_stack && value != VALUE_MISSING &&
            store_shape(&values->store, value) != SHAPE_STACK)
            backtrace_fail_dialect(values->record, cell);
    }
}

void schema_infer_types(Schema *schema, const Values *values, const Element *row)
{
    const Element *cell = row + 1;
    for (size_t i = 0; i < values->cells.count; i++, cell += cell->span) {
        SchemaColumn *column = &schema->columns.items[i];
        if (schema_type(schema, i).size == 0 && cell->name != NAME_SENTINEL)
            column->type = intern_add(&schema->texts, record_name(values->record, cell->name));
        // A first row without a stack must not cost the later ones their lines and addresses.
        Text type = schema_type(schema, i);
        column->is_stack |= cell->name == NAME_SENTINEL && column->is_called_stack &&
                            (type.size == 0 || text_contains(type, "backtrace"));
        if (store_shape(&values->store, values->cells.items[i]) == SHAPE_STACK)
            column->is_stack |= !text_is(type, "any");
    }
}
