// What tracesum left of a run: its log, and the figures in its summaries.
#ifndef NIGHTLY_SUMMARIES_H
#define NIGHTLY_SUMMARIES_H

#include "nightly/job.h"

// What separates the cells of a key in a figure's name, as in "com.example.feed / cold".
#define SUMMARIES_NAME_SEPARATOR " / "

// The figure that sums up the table "heavy" or "heap": its name, and the measures of the first.
#define SUMMARIES_PROFILE "(all)"
#define SUMMARIES_PROFILE_MEASURES "profile_ms profile_count"

typedef struct {
    const char *name;
    const char *column; // that it adds up
    double scale;       // from that column's unit
} ProfileMeasure;

ProfileMeasure summaries_profile_measure(const char *table, const Sheet *sheet);

// Sets the run's log, is_done and failure.
void summaries_read_log(NightlyJob *job, Run *run);

// Whether that row of the log has the status.
bool summaries_have_status(const Run *run, size_t row, const char *status);

// Whether the log says that this table was made.
bool summaries_have(const Run *run, Text table);

// {0} if it was not made.
Sheet summaries_read_table(NightlyJob *job, const Run *run, const char *table);

// The name that those columns of a row give to a figure.
const char *summaries_name(NightlyJob *job, const Sheet *sheet, size_t row, const char *columns);

// Replaces the run's figures, but for Macrobenchmark's, with every number in the tables that are
// compared, or only kept.
void summaries_read_figures(NightlyJob *job, Run *run, bool only_kept);

// The first cell of the key that a figure's name was made of.
Text summaries_first_cell(const char *name);

Text summaries_last_cell(const char *name);

// Whether the glob matches the first cell, or the whole name.
bool summaries_name_matches(Text glob, const char *name);

// The same, but the name of a slice will do for its row.
bool summaries_row_matches(Text glob, const char *table, const char *name);

// Whether a table was made from the run's traces, or with `is_benchmark` from its JSON.
bool summaries_have_any(const Run *run, bool is_benchmark);

#endif
