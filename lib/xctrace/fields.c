#include "xctrace/fields.h"

// False if the name is taken, as `tid` is in a table that has its own.
static bool add_field(Fields *fields, Text stem, const char *suffix, size_t column, Aspect aspect)
{
    Buffer name = {0};
    buffer_append(&name, stem);
    buffer_append(&name, text_of(suffix));
    uint32_t number = intern_add(&fields->names, buffer_text(&name));
    buffer_free(&name);
    if (number < fields->list.count)
        return false;
    ARRAY_PUSH(&fields->list, (Field){number, (uint32_t)column, aspect});
    return true;
}

static void add_own_fields(Fields *fields, const Schema *schema)
{
    for (size_t i = 0; i < schema->columns.count; i++) {
        Buffer name = {0};
        Text type = schema_type(schema, i);
        buffer_append(&name, schema_name(schema, i));
        if (name.size == 0) {
            schema_append_name(&name, type.size ? type : TEXT("column"));
            buffer_printf(&name, "_%zu", i + 1);
        }
        while (!add_field(fields, buffer_text(&name), "", i, ASPECT_CELL))
            buffer_printf(&name, "_%zu", i + 1);
        buffer_free(&name);
    }
}

// Derives `name` from the first column that has one of the types, which spaces separate.
static void add_from_first(Fields *fields, const Schema *schema, const char *types,
                           const char *name, Aspect aspect)
{
    for (size_t i = 0; i < schema->columns.count; i++) {
        Text type;
        for (Text rest = text_of(types); text_split(&rest, ' ', &type);)
            if (text_equal(schema_type(schema, i), type))
                add_field(fields, TEXT(""), name, i, aspect);
    }
}

static void add_owner_fields(Fields *fields, const Schema *schema)
{
    for (size_t i = 0; i < schema->columns.count; i++) {
        Text name = intern_text(&fields->names, (uint32_t)i);
        Text type = schema_type(schema, i);
        if (!text_is(type, "thread") && !text_is(type, "process"))
            continue;
        const char *suffix = text_is(type, "thread") ? "_tid" : "_pid";
        if (text_equal(name, type))
            add_field(fields, TEXT(""), suffix + 1, i, ASPECT_ID);
        else
            add_field(fields, name, suffix, i, ASPECT_ID);
    }
    add_from_first(fields, schema, "thread", "process", ASPECT_PROCESS);
    add_from_first(fields, schema, "thread", "pid", ASPECT_PROCESS_ID);
}

static void add_derived_fields(Fields *fields, const Schema *schema)
{
    add_from_first(fields, schema, "sample-time start-time event-time", "ts", ASPECT_EXACT);
    add_from_first(fields, schema, "duration", "dur", ASPECT_EXACT);
    for (size_t i = 0; i < schema->columns.count; i++)
        if (text_is(schema_name(schema, i), "weight"))
            add_field(fields, TEXT(""), "weight_unit", i, ASPECT_UNIT);
    add_from_first(fields, schema, "weight cycle-weight", "weight_unit", ASPECT_UNIT);
    add_owner_fields(fields, schema);
    for (size_t i = 0; i < schema->columns.count; i++) {
        if (!schema->columns.items[i].is_stack)
            continue;
        Text name = intern_text(&fields->names, (uint32_t)i);
        add_field(fields, name, "_sources", i, ASPECT_SOURCES);
        add_field(fields, name, "_addr", i, ASPECT_LEAF_ADDRESS);
        add_field(fields, name, "_binary", i, ASPECT_LEAF_BINARY);
        add_field(fields, name, "_offset", i, ASPECT_LEAF_OFFSET);
    }
}

static Field find_field(const Fields *fields, Text typed)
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

Fields fields_make(const Schema *schema, const char *chosen)
{
    Fields all = {0};
    add_own_fields(&all, schema);
    add_derived_fields(&all, schema);
    if (!chosen)
        return all;
    Fields fields = {0};
    Text typed;
    for (Text rest = text_of(chosen); text_split(&rest, ',', &typed);) {
        Field field = find_field(&all, typed);
        if (!add_field(&fields, intern_text(&all.names, field.name), "", field.column,
                       field.aspect))
            fail_usage("--columns: '%.*s' is given twice; give it once", TEXT_ARGS(typed));
    }
    fields_free(&all);
    return fields;
}

void fields_free(Fields *fields)
{
    intern_free(&fields->names);
    free(fields->list.items);
}
