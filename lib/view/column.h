// A column of the view: where its cells come from, how they are shown, and what they have held.
#ifndef VIEW_COLUMN_H
#define VIEW_COLUMN_H

#include "base/buffer.h"
#include "tsv/number.h"

typedef enum {
    VIEW_AS_IT_IS,
    VIEW_QUANTITY,    // a number by its name, which a spreadsheet may have spelled its own way
    VIEW_TIMESTAMP,   // stays in nanoseconds, so that it can be given to --from
    VIEW_NANOSECONDS, // shown in milliseconds
    VIEW_WITH_UNIT,   // the same, in the rows whose unit is ns
    VIEW_UNIT,        // the unit of such a column
} ViewMeaning;

typedef struct {
    int source, unit_source;
    ViewMeaning meaning;
    bool is_integer;
    Buffer name; // as it is shown

    // Of the cells that were measured.
    size_t filled_count, sentence_count;
    size_t widest, widest_whole, widest_fraction; // a fraction includes its point
    bool has_text, varies;
    Buffer first_cell;
} ViewColumn;

ViewColumn view_column_make(const TsvReader *table, int source);
void view_column_free(ViewColumn *column);

// The table's column of that name, which may also be the name that the view shows for it.
int view_column_find(const TsvReader *table, const char *name, const char *remedy);

// The current row's cell, which is not empty, as a plain decimal in `room`. Empty if it is text.
Text view_column_number(const ViewColumn *column, TsvReader *table, char room[TSV_NUMBER_SIZE]);

// Appends the current row's cell as it is shown: printable, and so without a tab.
void view_column_append_cell(const ViewColumn *column, TsvReader *table, Buffer *out);

void view_column_measure(ViewColumn *column, Text shown, bool is_first_row);

// The size of a number's point and of what follows it.
size_t view_fraction_size(Text number);

#endif
