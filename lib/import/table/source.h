// A table that is being read as typed rows, and the cells of its current row.
#ifndef IMPORT_TABLE_SOURCE_H
#define IMPORT_TABLE_SOURCE_H

#include "import/table/spellings.h"
#include "trace/source.h"
#include "tsv/number.h"
#include "tsv/stack_columns.h"

enum { USUAL_COLUMNS = COLUMN_PEER + 1 };

typedef struct {
    Source source;
    TsvReader *table;
    int at[COLUMN_COUNT];
    StackColumns stack;
    Text weight_unit; // of all rows, if their weights are a column of the user's choice
    Kind only_kind;   // of a table that does not say
    Kinds seen;
    bool has_unknown_kind;
    bool is_usual;                       // its first columns are those of pftrace2tsv
    bool is_task_in_order;               // its columns are side by side, as pftrace2tsv writes them
    Column series_columns[COLUMN_COUNT]; // those that it has; the first are those of a counter
    size_t series_column_count, counter_column_count;
    Buffer refused; // the last counter that was not taken, which the next mostly is too
    Spellings spellings;
} TableSource;

ALWAYS_INLINE Text table_cell(const TableSource *from, Column column)
{
    return tsv_cell(from->table, from->at[column]);
}

static inline int64_t table_number(const TableSource *from, Column column)
{
    return tsv_int_or(from->table, from->at[column], ROW_NONE);
}

ALWAYS_INLINE Flag table_flag(Text text)
{
    return text.size == 0 ? FLAG_UNKNOWN : text.data[0] == '1' ? FLAG_YES : FLAG_NO;
}

static inline Name table_name(TableSource *from, Column column)
{
    return names_add_cell(&from->source.names, table_cell(from, column));
}

#endif
