// What the rows of a plot are called.
#ifndef PLOT_LABELS_H
#define PLOT_LABELS_H

#include "plot/plot.h"
#include "plot/units.h"

typedef struct {
    const Sheet *sheet;
    ARRAY(int) columns; // those of the plot's label in which the rows differ
    Buffer shared;      // the cells of its other columns
    Buffer title;       // the measure, and those
    Buffer label;
} Labels;

Labels labels_make(const Plot *plot);

// It lasts until the next call.
Text labels_of_row(Labels *labels, size_t row);

// The unit of the plot's measure in a row: by the measure's name, else by the column `unit`.
ReadableUnit labels_unit(const Plot *plot, size_t row);

void labels_free(Labels *labels);

#endif
