// tsvstat: the distribution of one column, by group.
#ifndef TABLE_STAT_H
#define TABLE_STAT_H

#include "tsv/reader.h"

typedef struct {
    const char *column;
    const char *groups; // columns separated by commas, or NULL
    int64_t every_ns;   // 0 for the whole table at once
} StatOptions;

void stat_write(TsvReader *table, const StatOptions *options);

#endif
