// What tracesum left of a run: its log, and the figures in its summaries.
#ifndef NIGHTLY_SUMMARIES_H
#define NIGHTLY_SUMMARIES_H

#include "nightly/job.h"

// What separates the cells of a key in a figure's name, as in "com.example.feed / cold".
#define SUMMARIES_NAME_SEPARATOR " / "

// Sets the run's log, is_done and failure.
void summaries_read_log(NightlyJob *job, Run *run);

// Whether that row of the log has the status.
bool summaries_have_status(const Run *run, size_t row, const char *status);

// Whether the log says that this table was made.
bool summaries_have(const Run *run, Text table);

// Replaces the run's figures with every number in the tables that are compared, or only kept.
void summaries_read_figures(NightlyJob *job, Run *run, bool only_kept);

// The first cell of the key that a figure's name was made of.
Text summaries_first_cell(const char *name);

// Whether the glob matches that cell, or the whole name.
bool summaries_name_matches(Text glob, const char *name);

#endif
