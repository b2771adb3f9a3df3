// Fits columns to the screen. Each step is taken only if the rows are still too wide:
//   1. sentences go under their row;
//   2. a column with the same value in every row goes above the header;
//   3. a name that is wider than its cells takes two lines;
//   4. long texts are cut, and the least important columns are left out.
#ifndef VIEW_FIT_H
#define VIEW_FIT_H

#include "view/column.h"

enum { FIT_GAP = 2, FIT_MIN_WIDTH = 20, FIT_MAX_WIDTH = 10000 };

typedef enum { FIT_EMPTY, FIT_IN_ROW, FIT_UNDER_ROW, FIT_ABOVE_HEADER, FIT_LEFT_OUT } FitPlace;

typedef struct {
    FitPlace place;
    bool is_number;
    size_t width, fraction_width;
    size_t fold; // the size of the name's upper line, or 0 if the name has one line
} FitSlot;

typedef struct {
    const ViewColumn *columns;
    size_t column_count, row_count;
    size_t screen_width;
    int sort_source; // TSV_ABSENT, or a column that must stay in sight
    bool keeps_all;  // what would be left out goes under its row
} FitRequest;

// Fills a slot for each column.
void fit_columns(const FitRequest *request, FitSlot *slots);

bool fit_is_same(const FitSlot *a, const FitSlot *b, size_t count);

#endif
