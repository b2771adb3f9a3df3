// One run's summary, as the page shows it.
#ifndef REPORT_RUN_TABLE_H
#define REPORT_RUN_TABLE_H

#include "report/page.h"

typedef struct {
    const Run *run;
    const char *table;
    Sheet sheet; // {0} if the run has no such table
} RunTable;

#define RUN_MEDIAN 0.5

// Of the runs that have the table, the one at `rank` by the measure: 0.5 is the median, and 1 the
// greatest. `name` is a glob for the rows that count. NULL if no run has the table.
const Run *run_table_choose_run(Runs runs, const char *table, const char *name, const char *measure,
                                double rank);

// `run` may be NULL.
RunTable run_table_read(Page *page, const Run *run, const char *table);

// The caption, the run's name and the links.
void run_table_source(Page *page, const RunTable *summary, const char *caption);

// These add nothing if there is no row.
void run_table_show(Page *page, const RunTable *summary, size_t most, const PageColumn *columns,
                    const char *caption);
void run_table_plot(Page *page, const RunTable *summary, Plot plot, const char *caption);

// Removes the rows whose cell is empty, which a plot would refuse.
void run_table_keep_filled(RunTable *summary, const char *column);

// What the filters of these tables, which are separated by spaces, warned of in the run.
Strings run_table_warnings(NightlyJob *job, const Run *run, const char *tables);
void run_table_add_warnings(Page *page, const Run *run, const char *table);

void run_table_free(RunTable *summary);

#endif
