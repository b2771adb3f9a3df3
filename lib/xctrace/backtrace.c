#include "xctrace/backtrace.h"

#include "base/format.h"
#include "base/parse.h"
#include "tsv/escape.h"
#include "tsv/stack_columns.h"

enum { MAX_LISTED_LIBRARIES = 100 };

#define OTHER_FRAMES " \xe2\x86\x90 (" // "leaf ← (8 other frames)"

bool backtrace_is_type(Text type)
{
    return text_ends_with(type, "backtrace") || text_is(type, "kperf-bt");
}

void backtrace_fail_dialect(const Record *record, const Element *element)
{
    record_fail(record, element,
                "a stack in an unknown dialect, at <%.*s>; tabtrace reads those of Xcode 12 to 27, "
                "so export with one of them, or update tabtrace",
                TEXT_ARGS(record_name(record, element->name)));
}

static Value add_hex(ValueStore *store, uint64_t number)
{
    char room[FORMAT_ROOM];
    return store_add_cell(store, 0, (Text){room, (size_t)(format_hex(room, number) - room)});
}

// Each frame gets its own copy of a library's name and of a source's path, so those are limited.
static void add_to_label(Values *values, const Element *frame, Value name)
{
    Text cell = store_cell(&values->store, name);
    if (cell.size > BACKTRACE_MAX_PATH_SIZE)
        record_fail(values->record, frame,
                    "a library's name or a source's path has more than %d bytes; export it again",
                    BACKTRACE_MAX_PATH_SIZE);
    values->raw.size = 0;
    tsv_unescape(&values->raw, cell);
    tsv_escape_frame(&values->label, buffer_text(&values->raw));
}

static Value take_label(Values *values)
{
    Value value = store_add_cell(&values->store, 0, buffer_text(&values->label));
    values->label.size = 0;
    return value;
}

Value backtrace_read_binary(Values *values, const Element *element)
{
    static const char *const attributes[] = {
        [BINARY_NAME] = "name", [BINARY_PATH] = "path", [BINARY_LOAD_ADDRESS] = "load-addr"};
    Value parts[BINARY_PARTS] = {0};
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        parts[i] = store_add_text(&values->store, 0,
                                  record_attribute(values->record, element, attributes[i]));
    if (stack_columns_is_system_path(store_cell(&values->store, parts[BINARY_PATH]))) {
        add_to_label(values, element, parts[BINARY_NAME]);
        parts[BINARY_SYSTEM] = take_label(values);
    }
    return store_add_parts(&values->store, element->name, SHAPE_BINARY, parts, BINARY_PARTS);
}

static Value read_source(Values *values, const Element *frame)
{
    const Element *source = record_child(values->record, frame, "source");
    if (!source)
        return VALUE_MISSING;
    add_to_label(values, frame, value_of_child(values, source, NAME_PATH));
    if (values->label.size == 0)
        return VALUE_MISSING;
    Text line = record_attribute(values->record, source, "line");
    buffer_append_char(&values->label, ':');
    tsv_escape_frame(&values->label, line.size ? line : TEXT("0"));
    return take_label(values);
}

Value backtrace_read_frame(Values *values, const Element *element)
{
    ValueStore *store = &values->store;
    Text name = record_value(values->record, element, NAME_NAME);
    Text address = record_value(values->record, element, NAME_ADDR);
    if (name.size == 0 && address.size == 0)
        backtrace_fail_dialect(values->record, element);
    Value binary = value_of_child(values, element, NAME_BINARY);
    add_to_label(values, element, binary);
    if (values->label.size > 0)
        buffer_append_char(&values->label, '`');
    tsv_escape_frame(&values->label, name.size ? name : address);

    Value parts[FRAME_PARTS] = {[FRAME_LABEL] = take_label(values)};
    parts[FRAME_SOURCE] = read_source(values, element);
    parts[FRAME_ADDRESS] = store_add_text(store, 0, address);
    parts[FRAME_BINARY] = store_part(store, binary, SHAPE_BINARY, BINARY_PATH);
    parts[FRAME_SYSTEM] = store_part(store, binary, SHAPE_BINARY, BINARY_SYSTEM);
    Text load = store_cell(store, store_part(store, binary, SHAPE_BINARY, BINARY_LOAD_ADDRESS));
    uint64_t at;
    uint64_t start;
    if (parse_hex(address, &at) && parse_hex(load, &start) && at >= start)
        parts[FRAME_OFFSET] = add_hex(store, at - start);
    return store_add_parts(store, element->name, SHAPE_FRAME, parts, FRAME_PARTS);
}

static Value add_bare_frame(ValueStore *store, Value label, Value address)
{
    Value parts[FRAME_PARTS] = {[FRAME_LABEL] = label, [FRAME_ADDRESS] = address};
    return store_add_parts(store, NAME_FRAME, SHAPE_FRAME, parts, FRAME_PARTS);
}

static Value frame_at(Values *values, uint64_t address)
{
    Value frame = map_get(&values->frame_of_address, address);
    if (frame == MAP_ABSENT) {
        Value hex = add_hex(&values->store, address);
        frame = add_bare_frame(&values->store, hex, hex);
        map_put(&values->frame_of_address, address, frame);
    }
    return frame;
}

static void count_frames(Values *values, const Element *element, size_t count)
{
    if (count > values->frame_allowance)
        record_fail(values->record, element,
                    "the stacks repeat more than %d frames each by ref; export the file again",
                    BACKTRACE_MAX_MEAN_FRAMES);
    values->frame_allowance -= count;
}

static void add_frame(Values *values, const Element *element, Value frame)
{
    if (values->frames.count == BACKTRACE_MAX_FRAMES)
        record_fail(values->record, element, "a stack has more than %d frames; export it again",
                    BACKTRACE_MAX_FRAMES);
    ARRAY_PUSH(&values->frames, frame);
}

static void add_addresses(Values *values, const Element *element)
{
    ValueStore *store = &values->store;
    values->raw.size = 0;
    tsv_unescape(&values->raw, store_cell(store, store_exact(store, value_of(values, element))));
    count_frames(values, element, values->raw.size / 16); // zeros and blanks take time too
    static const char blanks[] = " \t\r\n";
    for (const char *at = buffer_string(&values->raw); *(at += strspn(at, blanks));) {
        Text word = {at, strcspn(at, blanks)};
        uint64_t address;
        if (!parse_uint(word, &address))
            backtrace_fail_dialect(values->record, element);
        if (address != 0) // a list may end in 0
            add_frame(values, element, frame_at(values, address));
        at += word.size;
    }
}

// False if the child is of a kind that holds no frames.
static bool add_frames_of(Values *values, const Element *child)
{
    const ValueStore *store = &values->store;
    Value value = value_of(values, child);
    if (child->name == NAME_FRAME) {
        add_frame(values, child, value);
    } else if (child->name == NAME_TEXT_ADDRESSES) {
        add_addresses(values, child);
    } else if (store_shape(store, value) == SHAPE_STACK) {
        for (size_t i = 0; i < store_frame_count(store, value); i++)
            add_frame(values, child, store_part(store, value, SHAPE_STACK, i));
    } else {
        return false;
    }
    return true;
}

static bool is_known_sibling(const Record *record, const Element *child)
{
    return child->name == NAME_PROCESS || child->name == NAME_SENTINEL ||
           child->name == NAME_TEXT_ADDRESS || record_is(record, child, "uint64") ||
           record_is(record, child, "register-content");
}

// An unknown number beside the frames is ignored. Anything else could hold frames, so it fails.
static void add_children(Values *values, const Element *element)
{
    const Record *record = values->record;
    const Element *unknown = NULL;
    FOR_CHILDREN (child, element) {
        if (add_frames_of(values, child) || is_known_sibling(record, child))
            continue;
        unknown = child;
        if (child->span > 1 || record_find(record, child, NAME_NAME) ||
            record_find(record, child, NAME_ADDR))
            backtrace_fail_dialect(record, child);
    }
    if (values->frames.count == 0 &&
        (unknown || text_trim(element->text).size > 0 ||
         text_contains(record_value(record, element, NAME_FMT), OTHER_FRAMES)))
        backtrace_fail_dialect(record, unknown ? unknown : element);
}

// Before Xcode 14.3 only the leaf has a name, and only in the fmt.
static void name_leaf(Values *values, const Element *element)
{
    Text fmt = record_value(values->record, element, NAME_FMT);
    Text name = text_head(fmt, text_find(fmt, OTHER_FRAMES));
    if (name.size == 0 || values->frames.count == 0)
        return;
    Value *leaf = &values->frames.items[0];
    Value address = store_part(&values->store, *leaf, SHAPE_FRAME, FRAME_ADDRESS);
    tsv_escape_frame(&values->label, name);
    *leaf = add_bare_frame(&values->store, take_label(values), address);
}

// The system's libraries in the stack, each once, from the root on.
static Value list_system_libraries(Values *values)
{
    Value listed[MAX_LISTED_LIBRARIES];
    size_t count = 0;
    for (size_t i = values->frames.count; i > 0 && count < COUNT_OF(listed); i--) {
        Value name =
            store_part(&values->store, values->frames.items[i - 1], SHAPE_FRAME, FRAME_SYSTEM);
        size_t at = count;
        while (name != VALUE_MISSING && at > 0 && listed[at - 1] != name)
            at--;
        if (name != VALUE_MISSING && at == 0)
            listed[count++] = name;
    }
    uint32_t number =
        intern_add(&values->library_lists, (Text){(const char *)listed, count * sizeof *listed});
    if (number == values->value_of_list.count) {
        for (size_t i = 0; i < count; i++) {
            buffer_append(&values->label, text_of(i ? ";" : ""));
            buffer_append(&values->label, store_cell(&values->store, listed[i]));
        }
        Value list = take_label(values);
        ARRAY_PUSH(&values->value_of_list, list);
    }
    return values->value_of_list.items[number];
}

Value backtrace_read(Values *values, const Element *element)
{
    values->frames.count = 0;
    values->frame_allowance += element->span + BACKTRACE_MAX_MEAN_FRAMES;
    bool has_list = false;
    bool has_pc = false;
    FOR_CHILDREN (child, element) {
        has_list |= child->name == NAME_TEXT_ADDRESSES;
        has_pc |= child->name == NAME_TEXT_ADDRESS;
        if (child->name == NAME_TEXT_ADDRESS)
            add_addresses(values, child);
    }
    add_children(values, element);
    count_frames(values, element, values->frames.count);
    if (has_pc && values->frames.count == 2 && values->frames.items[0] == values->frames.items[1])
        values->frames.count = 1; // a stack of one frame repeats it as its own caller
    if (has_list && !has_pc && !record_is(values->record, element, "kperf-bt"))
        name_leaf(values, element);
    Value libraries = list_system_libraries(values);
    ARRAY_PUSH(&values->frames, libraries);
    return store_add_parts(&values->store, element->name, SHAPE_STACK, values->frames.items,
                           values->frames.count);
}
