// A breakdown as the rows of a table: the time of each phase, slice, cause and culprit.
#ifndef BLAME_ROWS_H
#define BLAME_ROWS_H

#include "blame/breakdown.h"

// What a row is for. All but the first keep one column only.
typedef enum { BY_ALL, BY_PHASE, BY_CAUSE, BY_SLICE, BY_CULPRIT } BlameGrouping;

#define BLAME_COLUMNS "slice cause culprit time_ms share_pct detail tid slice_ts"

typedef struct {
    struct {
        uint32_t phase, cause;
        Name slice, culprit;
    } key;
    int64_t ns, window_ns;
    Share share;    // with the longest piece, and the longest instance of the slice
    uint32_t group; // the caller's
} BlameRow;

typedef ARRAY(BlameRow) BlameRows;

// Adds the rows of a breakdown that has its shares. Returns the time whose cause is unknown.
int64_t blame_rows_add(BlameRows *rows, const Breakdown *breakdown, BlameGrouping grouping,
                       uint32_t group);

// Largest first.
void blame_rows_sort(BlameRows *rows);

// The names of the cells that blame_row_put adds. The caller writes the phase.
const char *blame_rows_columns(BlameGrouping grouping);
void blame_row_put(Engine *engine, const BlameRow *row, BlameGrouping grouping);

#endif
