// tsvview: a table for people to read.
//
//     name   dur        note  evidence              name  dur_ms
//     draw   16666667         It waited for ...  -> draw  16.667
//                                                       evidence: It waited for ...
#ifndef VIEW_VIEW_H
#define VIEW_VIEW_H

#include "tsv/reader.h"

typedef struct {
    const char *columns; // separated by commas, or NULL for all
    Words conditions;    // each is COLUMN=GLOB
    const char *sort_column;
    bool is_reversed;
    uint64_t row_limit;
    size_t screen_width;
} ViewOptions;

void view_write(TsvReader *table, const ViewOptions *options);

#endif
