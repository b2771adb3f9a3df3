#include "xctrace/resolve.h"

#include <inttypes.h>

#include "base/parse.h"
#include "xctrace/backtrace.h"

typedef enum { TAG_UNSEEN, TAG_PLAIN, TAG_CODE, TAG_SIGNED, TAG_STACK } TagType;

void resolve_init(Values *values, const Record *record, bool prefers_fmt)
{
    *values = (Values){
        .record = record, .prefers_fmt = prefers_fmt, .frame_allowance = BACKTRACE_FIRST_ALLOWANCE};
    store_init(&values->store);
}

static TagType classify(Text type)
{
    // The text of these is a number that means nothing to a reader.
    if (text_lists("time-sample-kind process-uid os-signpost-identifier sockaddr", type))
        return TAG_CODE;
    if (text_contains(type, "size-in-bytes"))
        return TAG_SIGNED;
    return backtrace_is_type(type) ? TAG_STACK : TAG_PLAIN;
}

static TagType type_of(Values *values, const Element *element)
{
    uint8_t *type = ARRAY_AT(&values->type_of_tag, element->name);
    if (*type == TAG_UNSEEN)
        *type = (uint8_t)classify(record_name(values->record, element->name));
    return element->span > 1 && element[1].name == NAME_FRAME ? TAG_STACK : (TagType)*type;
}

bool resolve_is_plain(const Values *values, uint32_t tag)
{
    return tag != NAME_THREAD && tag != NAME_PROCESS && tag != NAME_FRAME && tag != NAME_BINARY &&
           !values->prefers_fmt && classify(record_name(values->record, tag)) == TAG_PLAIN;
}

// `text` without the run of `letters` at its end.
static Text drop_last(Text text, const char *letters)
{
    while (text.size > 0 && strchr(letters, text.data[text.size - 1]))
        text.size--;
    return text;
}

// "java (23369)" is "java".
static Text process_name(Text fmt)
{
    if (!text_ends_with(fmt, ")"))
        return fmt;
    Text name = drop_last(text_head(fmt, fmt.size - 1), "-0123456789");
    return text_ends_with(name, "(") ? text_trim(text_head(name, name.size - 1)) : fmt;
}

// What stands before the tid in "Main Thread  0xe7716 (java, pid: 23369)", or in
// "Main Thread (0xe7716) (java, pid: 23369)". Both names may hold parentheses.
static Text thread_name(Text fmt)
{
    for (size_t end = fmt.size; end > 0; end--) {
        if (end < fmt.size && !text_starts_with(text_from(fmt, end), " ("))
            continue;
        Text name = text_head(fmt, end);
        bool is_wrapped = text_ends_with(name, ")");
        name = drop_last(text_head(name, name.size - is_wrapped), "0123456789abcdef");
        const char *opener = is_wrapped ? "(0x" : "0x";
        if (text_ends_with(name, opener))
            return text_trim(text_head(name, name.size - strlen(opener)));
    }
    return fmt;
}

static Value read_task(Values *values, const Element *element)
{
    ValueStore *store = &values->store;
    bool is_thread = element->name == NAME_THREAD;
    const Text *given = record_find(values->record, element, NAME_FMT);
    Text fmt = given ? *given : element->text;
    Value parts[TASK_PARTS];
    parts[TASK_NAME] = store_add_text(store, 0, is_thread ? thread_name(fmt) : process_name(fmt));
    parts[TASK_SHOWN] = values->prefers_fmt ? store_add_text(store, 0, fmt) : parts[TASK_NAME];
    parts[TASK_ID] =
        store_exact(store, value_of_child(values, element, is_thread ? NAME_TID : NAME_PID));
    parts[TASK_PROCESS] = value_of_child(values, element, NAME_PROCESS);
    return store_add_parts(store, element->name, SHAPE_TASK, parts, TASK_PARTS);
}

// A size below 0, such as that of memory which was freed, is exported as an unsigned number.
static Text with_sign(Values *values, Text text)
{
    uint64_t number;
    if (!parse_uint(text, &number) || number <= INT64_MAX)
        return text;
    values->raw.size = 0;
    buffer_printf(&values->raw, "-%" PRIu64, -number);
    return buffer_text(&values->raw);
}

static Value read_plain(Values *values, const Element *element, TagType type)
{
    Text text = type == TAG_SIGNED ? with_sign(values, element->text) : element->text;
    ValueStore *store = &values->store;
    bool wants_fmt = values->prefers_fmt || type == TAG_CODE || text.size == 0;
    const Text *fmt = wants_fmt ? record_find(values->record, element, NAME_FMT) : NULL;
    if (!fmt || !values->prefers_fmt)
        return store_add_text(store, element->name, fmt ? *fmt : text);
    Value parts[SHOWN_PARTS];
    parts[SHOWN_FMT] = store_add_text(store, 0, *fmt);
    parts[SHOWN_EXACT] = store_add_text(store, 0, text);
    return store_add_parts(store, element->name, SHAPE_SHOWN, parts, SHOWN_PARTS);
}

static Value build(Values *values, const Element *element)
{
    switch (element->name) {
    case NAME_SENTINEL:
        return VALUE_MISSING;
    case NAME_THREAD:
    case NAME_PROCESS:
        return read_task(values, element);
    case NAME_FRAME:
        return backtrace_read_frame(values, element);
    case NAME_BINARY:
        if (record_find(values->record, element, NAME_NAME))
            return backtrace_read_binary(values, element);
        break;
    default:
        break;
    }
    TagType type = type_of(values, element);
    return type == TAG_STACK ? backtrace_read(values, element) : read_plain(values, element, type);
}

static inline uint64_t parse_id(const Values *values, const Element *element, Text text)
{
    uint64_t id = text.size - 1 < 8 ? parse_padded_digits(text.data, text.size) : UINT64_MAX;
    if (id == UINT64_MAX && !parse_uint(text, &id))
        record_fail(values->record, element,
                    "'%.*s' is no number, as an id or ref must be; export the file again",
                    TEXT_ARGS(text));
    return id;
}

static _Noreturn void fail_ref(Values *values, const Element *element, uint64_t id)
{
    const Record *record = values->record;
    Text tag = record_name(record, element->name);
    Value value = store_find_id(&values->store, id);
    if (value == VALUE_MISSING)
        record_fail(record, element,
                    "<%.*s ref=\"%" PRIu64 "\"> refers to an id that nothing before it has; "
                    "give the whole export, with no rows removed",
                    TEXT_ARGS(tag), id);
    record_fail(
        record, element, "<%.*s ref=\"%" PRIu64 "\"> refers to a <%.*s>; export the file again",
        TEXT_ARGS(tag), id, TEXT_ARGS(record_name(record, store_tag(&values->store, value))));
}

static Value define(Values *values, const Element *element);

static inline Value read_element(Values *values, const Element *element)
{
    const Text *ref = record_find(values->record, element, NAME_REF);
    if (!ref)
        return define(values, element);
    uint64_t id = parse_id(values, element, *ref);
    Value value = store_find_id(&values->store, id);
    if (value == VALUE_MISSING || store_tag(&values->store, value) != element->name)
        fail_ref(values, element, id);
    return value;
}

static Value define(Values *values, const Element *element)
{
    const Record *record = values->record;
    FOR_CHILDREN (child, element)
        values->of_element.items[child - record->elements.items] = read_element(values, child);
    Value value = build(values, element);
    const Text *id_text = record_find(record, element, NAME_ID);
    if (!id_text || value == VALUE_MISSING)
        return value;
    uint64_t id = parse_id(values, element, *id_text);
    if (store_find_id(&values->store, id) >= values->node_start)
        record_fail(record, element, "the id %" PRIu64 " is given twice; export the file again",
                    id);
    store_set_id(&values->store, id, value);
    return value;
}

void resolve_row(Values *values, const Element *row)
{
    ARRAY_RESERVE(&values->of_element, row->span);
    ARRAY_RESERVE(&values->cells, row->span);
    size_t count = 0;
    FOR_CHILDREN (child, row)
        values->cells.items[count++] = read_element(values, child);
    values->cells.count = count;
}

void resolve_free(Values *values)
{
    store_free(&values->store);
    free(values->of_element.items);
    free(values->cells.items);
    free(values->type_of_tag.items);
    free(values->frames.items);
    map_free(&values->frame_of_address);
    intern_free(&values->library_lists);
    free(values->value_of_list.items);
    buffer_free(&values->label);
    buffer_free(&values->raw);
}
