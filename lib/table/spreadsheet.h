// tsv2csv: a table in a form that a spreadsheet opens as data, and never runs.
//
//     symbol         self        symbol,self
//     -[View draw]   -2     ->   '-[View draw],-2
//     f(a, "b")      1           "f(a, ""b"")",1
#ifndef TABLE_SPREADSHEET_H
#define TABLE_SPREADSHEET_H

#include "tsv/reader.h"

typedef struct {
    bool uses_tabs;
    bool starts_with_bom;
} SpreadsheetOptions;

void spreadsheet_write(TsvReader *table, const SpreadsheetOptions *options);

#endif
