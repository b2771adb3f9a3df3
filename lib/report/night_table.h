// One summary over all the runs of a scenario, for what is worst in any of them.
#ifndef REPORT_NIGHT_TABLE_H
#define REPORT_NIGHT_TABLE_H

#include "report/run_table.h"

typedef struct {
    const RunTable *table;
    size_t row;
    double rank;
} NightRow;

typedef struct {
    ARRAY(RunTable) tables; // of the runs that have it
    ARRAY(NightRow) rows;
} NightTable;

// It has the rows whose `column` matches the glob `app`.
NightTable night_table_read(Page *page, Runs runs, const char *table, const char *column,
                            const char *app);

// The greatest rank first. Equal rows keep their order. Without `rank`, rows keep their ranks.
void night_table_sort(NightTable *night, double (*rank)(const NightRow *row));

Text night_text(const NightRow *row, const char *column);
double night_number(const NightRow *row, const char *column);

void night_table_free(NightTable *night);

#endif
