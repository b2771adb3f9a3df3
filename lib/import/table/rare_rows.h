// The kinds of row of which a table has few.
#ifndef IMPORT_TABLE_RARE_ROWS_H
#define IMPORT_TABLE_RARE_ROWS_H

#include "import/table/source.h"

// Fills in what is particular to `row->kind`.
void table_read_rare_row(TableSource *from, Row *row);

#endif
