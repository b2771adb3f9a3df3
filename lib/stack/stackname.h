// The two halves of naming the addresses in a table's stacks. A symbolizer goes between them.
#ifndef STACK_STACKNAME_H
#define STACK_STACKNAME_H

#include "tsv/reader.h"

// Writes a row for each address that lacks a name, and each of the `binaries` that may hold it.
// A binary is PATH or PATH@0xLOAD_ADDRESS.
void stackname_list(TsvReader *table, Words binaries);

// Copies the table, with the names of that list once it has the columns symbol, file and line.
void stackname_apply(TsvReader *table, const char *names_path);

#endif
