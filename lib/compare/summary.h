// What is known of each summary that the filters write: how to tell it, and what to compare in it.
#ifndef COMPARE_SUMMARY_H
#define COMPARE_SUMMARY_H

#include "base/buffer.h"
#include "table/sheet.h"

// Columns are separated by spaces. A table need not have each of the key and the measures.
typedef struct {
    const char *tables;    // what the recipes call it
    const char *signature; // the columns that tell it
    const char *key;
    const char *measures;
    bool is_additive; // rows with one key add up, and a key without a row counts as 0
} Summary;

// NULL if it is none of ours.
const Summary *summary_of(const Sheet *sheet);
const Summary *summary_named(Text table);

// Appends the names of all tables, as "a, b, c".
void summary_append_tables(Buffer *out);

// The column that names a row: the first, unless a spreadsheet has moved a figure there.
int summary_name_column(const Sheet *sheet);

// Adds the columns of a sheet that hold numbers and are no identifiers.
void summary_add_measures(Intern *measures, const Sheet *sheet);

// Whether it is a column such as pid or ts, which differs from run to run and measures nothing.
bool summary_is_identifier(Text column);

// Whether more of the measure is better, in the row whose key starts with `name`.
bool summary_more_is_better(Text name, Text measure);

#endif
