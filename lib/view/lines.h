// The lines of a view, once its columns have their slots.
#ifndef VIEW_LINES_H
#define VIEW_LINES_H

#include "view/fit.h"

typedef struct {
    const ViewColumn *columns;
    const FitSlot *slots;
    size_t count, screen_width;
} ViewLayout;

// The values that all rows share, and then the names of the other columns.
void view_append_header(Buffer *out, const ViewLayout *layout);

// `cells` are as they are shown, one for each column.
void view_append_row(Buffer *out, const ViewLayout *layout, const Text *cells);

// The names of the columns that were left out, if there are any.
void view_append_footer(Buffer *out, const ViewLayout *layout);

// What stands for a table without rows. It needs no slots.
void view_append_no_rows(Buffer *out, const ViewLayout *layout);

#endif
