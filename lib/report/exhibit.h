// One run's summary, as the page shows it.
#ifndef REPORT_EXHIBIT_H
#define REPORT_EXHIBIT_H

#include "report/page.h"

typedef struct {
    const Run *run;
    const char *table;
    Sheet sheet; // {0} if the run has no such table
} Exhibit;

// Of the runs that have the table, the one at `rank` by the measure: 0.5 is the median, and 1 the
// greatest. `name` is a glob for the rows that count. NULL if no run has the table.
const Run *exhibit_choose_run(const Scenario *scenario, const char *table, const char *name,
                              const char *measure, double rank);

// `run` may be NULL.
Exhibit exhibit_read(Page *page, const Run *run, const char *table);

// The caption, the run's name and the links.
void exhibit_source(Page *page, const Exhibit *exhibit, const char *caption);

// These add nothing if there is no row.
void exhibit_table(Page *page, const Exhibit *exhibit, size_t most, const Column *columns,
                   const char *caption);
void exhibit_plot(Page *page, const Exhibit *exhibit, void (*plot)(Buffer *, const Sheet *),
                  const char *caption);

// Removes the rows whose cell is empty, which a plot would refuse.
void exhibit_keep_filled(Exhibit *exhibit, const char *column);

// What the filters of these tables, which are separated by spaces, warned of in the run.
Names exhibit_warnings(Night *night, const Run *run, const char *tables);

void exhibit_free(Exhibit *exhibit);

#endif
