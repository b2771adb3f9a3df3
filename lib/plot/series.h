// What the plots over time share. Rows are gathered into a fixed number of columns, so a long trace
// gives no larger a plot than a short one.
#ifndef PLOT_SERIES_H
#define PLOT_SERIES_H

#include "plot/labels.h"

enum { SERIES_COLUMNS = 400, SERIES_MOST = 8, SERIES_OTHERS = SERIES_MOST - 1 };

// The labels that get a colour of their own: those with the greatest values.
typedef struct {
    const Sheet *sheet;
    double start_ns, seconds;
    Labels labels;
    Intern names;
    ARRAY(size_t) rank_of_name;
    KeyEntry key[SERIES_MOST];
    size_t count; // of the key's entries
} TimeSeries;

// With `has_others`, the last entry of the key stands for all that have none.
TimeSeries series_find(const Plot *plot, bool has_others);

// From 0 for the greatest. It may lie beyond the key.
size_t series_rank(TimeSeries *series, size_t row);

double series_seconds(const TimeSeries *series, size_t row);

// Which of `count` equal parts of the time holds the row.
size_t series_column(const TimeSeries *series, size_t row, size_t count);

// From the first row to the last, with the key, and a y axis from 0 that fits the data.
ScriptLayout series_layout(const TimeSeries *series, Text title);

// Ends one item of the command `plot`, and after the last one the command.
void series_end_item(Script *script, size_t entry);

void series_free(TimeSeries *series);

#endif
