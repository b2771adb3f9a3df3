#include "view/order.h"

#include "table/natural.h"

ViewKey view_key_read(const ViewColumn *column, TsvReader *table, bool is_reversed)
{
    Text cell = tsv_trimmed(table, column->source);
    ViewKey key = {.type = VIEW_KEY_EMPTY, .direction = is_reversed ? -1 : 1};
    if (cell.size == 0)
        return key;
    char room[TSV_NUMBER_SIZE];
    Text number = view_column_number(column, table, room);
    if (!parse_double(number, &key.number)) {
        key.type = VIEW_KEY_TEXT;
        key.text = text_copy(cell);
        return key;
    }
    key.type = VIEW_KEY_NUMBER;
    if (!parse_int(number, &key.integer))
        key.integer = key.number > -0x1p63 && key.number < 0x1p63 ? (int64_t)key.number : 0;
    if (column->meaning != VIEW_TIMESTAMP)
        key.direction = -key.direction;
    return key;
}

static int compare_keys(const ViewKey *a, const ViewKey *b)
{
    if (a->type != b->type)
        return COMPARE(a->type, b->type);
    if (a->type == VIEW_KEY_TEXT)
        return a->direction * natural_compare(text_of(a->text), text_of(b->text));
    int order = COMPARE(a->number, b->number);
    return a->direction * (order ? order : COMPARE(a->integer, b->integer));
}

int view_row_compare(const void *left, const void *right)
{
    const ViewRow *a = left;
    const ViewRow *b = right;
    int order = compare_keys(&a->key, &b->key);
    return order ? order : COMPARE(a->position, b->position);
}

void view_row_free(ViewRow *row)
{
    free(row->cells);
    free(row->key.text);
}
