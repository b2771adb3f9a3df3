#include "xctrace/fields.h"

// False if the name is taken, as `tid` is in a table that has its own.
static bool add_field(OutputFields *fields, Text stem, const char *suffix, size_t column,
                      FieldContent content)
{
    Buffer name = {0};
    buffer_append(&name, stem);
    buffer_append(&name, text_of(suffix));
    uint32_t number = intern_add(&fields->names, buffer_text(&name));
    buffer_free(&name);
    if (number < fields->list.count)
        return false;
    ARRAY_PUSH(&fields->list, (OutputField){number, (uint32_t)column, content});
    return true;
}

static void add_own_fields(OutputFields *fields, const Schema *schema)
{
    for (size_t i = 0; i < schema->columns.count; i++) {
        Buffer name = {0};
        Text type = schema_type(schema, i);
        buffer_append(&name, schema_name(schema, i));
        if (name.size == 0) {
            schema_append_name(&name, type.size ? type : TEXT("column"));
            buffer_printf(&name, "_%zu", i + 1);
        }
        while (!add_field(fields, buffer_text(&name), "", i, CONTENT_CELL))
            buffer_printf(&name, "_%zu", i + 1);
        buffer_free(&name);
    }
}

// Derives `name` from the first column that has one of the types, which spaces separate.
static void add_from_first(OutputFields *fields, const Schema *schema, const char *types,
                           const char *name, FieldContent content)
{
    for (size_t i = 0; i < schema->columns.count; i++)
        if (text_lists(types, schema_type(schema, i)))
            add_field(fields, TEXT(""), name, i, content);
}

static void add_task_fields(OutputFields *fields, const Schema *schema)
{
    for (size_t i = 0; i < schema->columns.count; i++) {
        Text name = intern_text(&fields->names, (uint32_t)i);
        Text type = schema_type(schema, i);
        if (!text_is(type, "thread") && !text_is(type, "process"))
            continue;
        const char *suffix = text_is(type, "thread") ? "_tid" : "_pid";
        if (text_equal(name, type))
            add_field(fields, TEXT(""), suffix + 1, i, CONTENT_ID);
        else
            add_field(fields, name, suffix, i, CONTENT_ID);
    }
    add_from_first(fields, schema, "thread", "process", CONTENT_PROCESS);
    add_from_first(fields, schema, "thread", "pid", CONTENT_PROCESS_ID);
}

// The network tables have durations that are not those of their rows.
static void add_dur(OutputFields *fields, const Schema *schema)
{
    for (size_t i = 0; i < schema->columns.count; i++) {
        Text name = schema_name(schema, i);
        if (text_is(schema_type(schema, i), "duration") && !text_ends_with(name, "rtt") &&
            !text_contains(name, "round_trip"))
            add_field(fields, TEXT(""), "dur", i, CONTENT_EXACT);
    }
}

static void add_derived_fields(OutputFields *fields, const Schema *schema)
{
    add_from_first(fields, schema, "sample-time start-time event-time", "ts", CONTENT_EXACT);
    add_dur(fields, schema);
    for (size_t i = 0; i < schema->columns.count; i++)
        if (text_is(schema_name(schema, i), "weight"))
            add_field(fields, TEXT(""), "weight_unit", i, CONTENT_UNIT);
    add_from_first(fields, schema, "weight cycle-weight", "weight_unit", CONTENT_UNIT);
    add_task_fields(fields, schema);
    for (size_t i = 0; i < schema->columns.count; i++) {
        if (!schema->columns.items[i].is_stack)
            continue;
        Text name = intern_text(&fields->names, (uint32_t)i);
        add_field(fields, name, "_sources", i, CONTENT_SOURCES);
        add_field(fields, name, "_addr", i, CONTENT_LEAF_ADDRESS);
        add_field(fields, name, "_binary", i, CONTENT_LEAF_BINARY);
        add_field(fields, name, "_offset", i, CONTENT_LEAF_OFFSET);
    }
    for (size_t i = 0; i < schema->columns.count; i++)
        if (schema->columns.items[i].is_stack)
            add_field(fields, intern_text(&fields->names, (uint32_t)i), "_system", i,
                      CONTENT_SYSTEM);
}

static OutputField find_field(const OutputFields *fields, Text typed)
{
    Buffer text = {0};
    schema_append_name(&text, text_trim(typed));
    uint32_t number = intern_find(&fields->names, buffer_text(&text));
    buffer_free(&text);
    if (number < fields->list.count)
        return fields->list.items[number];
    for (uint32_t i = 0; i < fields->list.count; i++)
        buffer_append_listed(&text, intern_text(&fields->names, i));
    fail_usage("--columns: the table has no column '%.*s'; it has %s", TEXT_ARGS(typed),
               buffer_string(&text));
}

OutputFields fields_make(const Schema *schema, const char *chosen)
{
    OutputFields all = {0};
    add_own_fields(&all, schema);
    add_derived_fields(&all, schema);
    if (!chosen)
        return all;
    OutputFields fields = {0};
    Text typed;
    for (Text rest = text_of(chosen); text_split(&rest, ',', &typed);) {
        OutputField field = find_field(&all, typed);
        if (!add_field(&fields, intern_text(&all.names, field.name), "", field.column,
                       field.content))
            fail_usage("--columns: '%.*s' is given twice; give it once", TEXT_ARGS(typed));
    }
    fields_free(&all);
    return fields;
}

void fields_free(OutputFields *fields)
{
    intern_free(&fields->names);
    free(fields->list.items);
}
