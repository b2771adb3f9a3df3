// Where a table has each of our columns, under our name or another.
#ifndef IMPORT_TABLE_COLUMNS_H
#define IMPORT_TABLE_COLUMNS_H

#include "import/table/source.h"

void table_find_columns(TableSource *from);

// These fail on a column that is missing.
void table_require(const Source *source, const char *column, const char *remedy);
void table_require_columns(const TableSource *from, Kind kind);

#endif
