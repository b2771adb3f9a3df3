// The plots. Each appends a whole gnuplot script for a table that has at least one row.
#ifndef PLOT_PLOT_H
#define PLOT_PLOT_H

#include "plot/script.h"
#include "table/sheet.h"

// The plot that suits the table's columns, or a failure that says which tables have one.
void plot_any(Buffer *script, const Sheet *sheet);

// A bar for each of the largest rows. `label` names one or more columns, separated by spaces.
void plot_bars(Buffer *script, const Sheet *sheet, const char *label, const char *measure);

void plot_power(Buffer *script, const Sheet *sheet);  // railsum --every
void plot_frames(Buffer *script, const Sheet *sheet); // janksum -f
void plot_flame(Buffer *script, const Sheet *sheet);  // stacksum -v folded
void plot_depth(Buffer *script, const Sheet *sheet);  // stacksum -v chart

// For jankblame -x. `deadline_ts` is NAN if it is not known.
void plot_timeline(Buffer *script, const Sheet *sheet, double deadline_ts);

// One run's value. The runs of a build follow each other, and the builds are in order.
typedef struct {
    Text build;
    double value;
} TrendPoint;

typedef ARRAY(TrendPoint) TrendPoints;

// It shows the last builds. `is_worse` marks the newest.
void plot_trend(Buffer *script, const TrendPoints *points, bool is_worse);

#endif
