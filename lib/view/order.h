// Rows that wait to be shown, and their order under -s.
#ifndef VIEW_ORDER_H
#define VIEW_ORDER_H

#include "view/column.h"

typedef struct {
    enum { VIEW_KEY_NUMBER, VIEW_KEY_TEXT, VIEW_KEY_EMPTY } type;
    int direction; // 1 for the least first, -1 for the greatest
    double number;
    int64_t integer; // tells apart the integers that a double cannot
    char *text;
} ViewKey;

typedef struct {
    char *cells; // as they are shown, each followed by a tab
    uint64_t position;
    ViewKey key;
} ViewRow;

// The key of the table's current row.
ViewKey view_key_read(const ViewColumn *column, TsvReader *table, bool is_reversed);

// For qsort: numbers, then texts, then empty cells. Equal rows keep their positions.
int view_row_compare(const void *left, const void *right);

void view_row_free(ViewRow *row);

#endif
