// Which columns of a table name a row, and which hold its measures.
#ifndef COMPARE_LAYOUT_H
#define COMPARE_LAYOUT_H

#include "summary/summary.h"

typedef struct {
    Intern key, measures;            // names of columns
    bool is_additive, counts_events; // as in a Summary
    bool is_distribution;            // of tsvstat
} TableLayout;

// The layout of these runs of one table. `key` and `measures` are what the user typed, with
// commas between the names, or NULL for those of the summary, or else for what the cells show.
TableLayout layout_make(const Sheet *runs, size_t run_count, const char *key, const char *measures);

// The key of one of our summaries, with every column of numbers as a measure.
TableLayout layout_of_summary(const Sheet *sheet, const Summary *summary);

// Whether a run without a row for a key has 0 of the measure, even if no run of its build has one.
bool layout_counts_events(const TableLayout *layout, Text measure);

// Adds the columns that the user typed, or fails with `remedy` if the sheet lacks one.
void layout_add_typed(Intern *columns, const Sheet *sheet, const char *typed, const char *remedy);

void layout_free(TableLayout *layout);

#endif
