// The importer for the table that pftrace2tsv writes, as a pipe, awk or a spreadsheet left it.
#ifndef IMPORT_TABLE_H
#define IMPORT_TABLE_H

#include "trace/source.h"
#include "tsv/reader.h"

// The source owns the table.
Source *table_source_open(TsvReader *table);

#endif
