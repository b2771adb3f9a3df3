// Finds the stacks in a table. Instruments has many names for them, and several in one table.
#ifndef TSV_STACK_COLUMNS_H
#define TSV_STACK_COLUMNS_H

#include "tsv/reader.h"

// A column of stacks, and those that are derived from it. Any may be absent.
typedef struct {
    int stack, sources, addr, binary, offset, system;
} StackColumns;

// How well a column's name suits the stack that a user means: 0 is not at all.
int stack_columns_rank(Text name);

// `stack`, or else the table's user stack or backtrace.
const char *stack_columns_usual(const TsvReader *table);

StackColumns stack_columns_find(const TsvReader *table, const char *name);

// Whether a binary with this path is a part of one of Apple's systems, or of Xcode.
bool stack_columns_is_system_path(Text path);

#endif
