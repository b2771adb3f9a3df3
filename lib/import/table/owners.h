// The task or series of a table's current row, from its cells.
#ifndef IMPORT_TABLE_OWNERS_H
#define IMPORT_TABLE_OWNERS_H

#include "import/table/source.h"

// Each gives the `owner` of the row.
uint32_t table_add_task(TableSource *from);
uint32_t table_add_series(TableSource *from);

#endif
