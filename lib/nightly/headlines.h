// The few measures that can fail the job: a scenario has hundreds, and chance would flag some.
#ifndef NIGHTLY_HEADLINES_H
#define NIGHTLY_HEADLINES_H

#include "nightly/job.h"

// The glob for the app under test in a scenario: the user's, else a guess, else "*".
const char *headlines_app(NightlyJob *job, const char *scenario);

// Whether a row of `frames` or `start` is of that app.
bool headlines_is_of_app(const char *name, const char *app);

bool headlines_include(const NightlyJob *job, const Figure *figure, const char *app);

// Whether a headline may come from that table.
bool headlines_need(const NightlyJob *job, const Summary *summary);

// Whether the figure is the median duration of a slice that the user chose.
bool headlines_slice_names(const NightlyJob *job, const char *slice, const Figure *figure);

// Whether the user's slices or list name the figure.
bool headlines_name(const NightlyJob *job, const Figure *figure);

// Whether one item of that list, TABLE:MEASURE[:NAME], does.
bool headlines_item_names(Text item, const Figure *figure);

// What a row of compare.tsv is about. The names last as long as the sheet.
Figure headlines_figure_of(const Sheet *compare, size_t row);

// Fails unless the list is well formed.
void headlines_check(const char *list);

#endif
