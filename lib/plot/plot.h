// The plots. Each writes a whole script for a table that has at least one row.
#ifndef PLOT_PLOT_H
#define PLOT_PLOT_H

#include "plot/script.h"
#include "table/sheet.h"

typedef struct Plot Plot;

struct Plot {
    void (*draw)(Script *script, const Plot *plot);
    const char *label;   // the columns that name a bar or a line, separated by spaces
    const char *measure; // the column that gives its size
    const Sheet *sheet;
    double deadline_ts; // of a frame's timeline; 0 or NAN if it is not known
};

// Writes the plot that suits the table's columns, or fails and says which tables have one.
// `measure` is the column that a person chose, or NULL.
void plot_any(Script *script, const Sheet *sheet, const char *measure);

// These take a label and a measure.
void plot_bars(Script *script, const Plot *plot);   // the largest rows
void plot_spread(Script *script, const Plot *plot); // the same, by their percentiles
void plot_lines(Script *script, const Plot *plot);  // over time
void plot_phases(Script *script, const Plot *plot); // a bar for each label and ts, split by phase

void plot_power(Script *script, const Plot *plot);    // railsum --every
void plot_frames(Script *script, const Plot *plot);   // janksum -f
void plot_depth(Script *script, const Plot *plot);    // stacksum -v chart
void plot_timeline(Script *script, const Plot *plot); // jankblame -x
void plot_flame(Script *script, const Plot *plot);    // stack and weight, or stack, old and new

// In the order of a launch, and then those that we do not know.
int plot_compare_phases(Text a, Text b);

// One run's value. The runs of a build follow each other, and the builds are in order.
typedef struct {
    Text build;
    double value;
} TrendPoint;

typedef ARRAY(TrendPoint) TrendPoints;

// It shows the last builds. `is_worse` marks the newest.
void plot_trend(Script *script, const TrendPoints *points, Text title, bool is_worse);

#endif
