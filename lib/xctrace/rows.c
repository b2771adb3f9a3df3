#include "xctrace/rows.h"

#include "base/lines.h"
#include "tsv/escape.h"

void rows_write_header(Buffer *out, const OutputFields *fields)
{
    for (size_t i = 0; i < fields->list.count; i++) {
        tsv_escape(out, intern_text(&fields->names, fields->list.items[i].name));
        buffer_append_char(out, i + 1 < fields->list.count ? '\t' : '\n');
    }
}

static void make_room(Buffer *row, size_t size)
{
    if (row->size + size > LINES_MAX_SIZE)
        fail("a row would have more than %d MB; leave its stack out with --columns",
             LINES_MAX_SIZE >> 20);
    buffer_reserve(row, size);
}

// Most cells are short, and one move of a fixed size beats a call to memcpy.
static inline void put(Buffer *row, Text padded, char separator)
{
    if (row->size + padded.size + STORE_PADDING >= MIN(row->capacity, LINES_MAX_SIZE))
        make_room(row, padded.size + STORE_PADDING + 1);
    char *out = row->data + row->size;
    row->size += padded.size + 1;
    if (padded.size <= STORE_PADDING)
        memcpy(out, padded.data, STORE_PADDING);
    else
        memcpy(out, padded.data, padded.size);
    out[padded.size] = separator;
}

static inline Value frame_part(const ValueStore *store, Value stack, size_t frame, size_t part)
{
    return store_part(store, store_part(store, stack, SHAPE_STACK, frame), SHAPE_FRAME, part);
}

// Joins one part of each frame, from root to leaf. If no frame has it, the field is empty.
static inline void put_frames(Buffer *row, const ValueStore *store, Value stack, size_t part)
{
    size_t start = row->size;
    size_t count = store_frame_count(store, stack);
    for (size_t i = count; i > 0; i--)
        put(row, store_cell(store, frame_part(store, stack, i - 1, part)), i > 1 ? ';' : '\t');
    if (row->size - start == count) {
        row->size = start;
        put(row, store_cell(store, VALUE_MISSING), '\t');
    }
}

static Text unit_of(uint32_t tag)
{
    static const char units[][STORE_PADDING] = {"", "ns", "cycles", "events"};
    return text_of(units[tag == NAME_WEIGHT         ? 1
                         : tag == NAME_CYCLE_WEIGHT ? 2
                         : tag == NAME_PMC_EVENT    ? 3
                                                    : 0]);
}

static Value derive(const ValueStore *store, Value value, FieldContent content)
{
    Value process = store_part(store, value, SHAPE_TASK, TASK_PROCESS);
    switch (content) {
    case CONTENT_ID:
        return store_part(store, value, SHAPE_TASK, TASK_ID);
    case CONTENT_PROCESS:
        return store_part(store, process, SHAPE_TASK, TASK_NAME);
    case CONTENT_PROCESS_ID:
        return store_part(store, process, SHAPE_TASK, TASK_ID);
    case CONTENT_LEAF_ADDRESS:
        return frame_part(store, value, 0, FRAME_ADDRESS);
    case CONTENT_LEAF_BINARY:
        return frame_part(store, value, 0, FRAME_BINARY);
    case CONTENT_LEAF_OFFSET:
        return frame_part(store, value, 0, FRAME_OFFSET);
    case CONTENT_SYSTEM:
        return store_part(store, value, SHAPE_STACK, store_frame_count(store, value));
    case CONTENT_EXACT:
        return store_exact(store, value);
    default:
        return value;
    }
}

// Puts the first fields for as long as they are short texts, and returns the next. It is faster
// than `put`, since the end of the row stays in a register.
static inline const OutputField *put_short_texts(Buffer *row, const OutputFields *fields,
                                                 ValueStore store, const Value *cells)
{
    const OutputField *field = fields->list.items;
    const OutputField *end = field + fields->list.count;
    if (row->size + (fields->list.count + 1) * STORE_PADDING >= MIN(row->capacity, LINES_MAX_SIZE))
        return field;
    char *out = row->data + row->size;
    for (; field < end && field->content <= CONTENT_EXACT; field++) {
        Value value = cells[field->column];
        if (store_shape(&store, value) != SHAPE_TEXT || store_size(&store, value) >= STORE_PADDING)
            break;
        Text text = store_cell(&store, value);
        memcpy(out, text.data, STORE_PADDING);
        out += text.size;
        *out++ = '\t';
    }
    row->size = (size_t)(out - row->data);
    return field;
}

void rows_write(Buffer *out, const OutputFields *fields, const ValueStore *store,
                const Value *cells)
{
    const OutputField *end = ARRAY_END(&fields->list);
    for (const OutputField *field = put_short_texts(out, fields, *store, cells); field < end;
         field++) {
        Value value = cells[field->column];
        if (field->content <= CONTENT_EXACT && store_shape(store, value) == SHAPE_TEXT)
            put(out, store_cell(store, value), '\t');
        else if (field->content == CONTENT_CELL && store_shape(store, value) == SHAPE_STACK)
            put_frames(out, store, value, FRAME_LABEL);
        else if (field->content == CONTENT_SOURCES)
            put_frames(out, store, value, FRAME_SOURCE);
        else if (field->content == CONTENT_UNIT)
            put(out, unit_of(store_tag(store, value)), '\t');
        else
            put(out, store_cell(store, derive(store, value, field->content)), '\t');
    }
    out->data[out->size - 1] = '\n';
}
