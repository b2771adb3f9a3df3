#include "import/table/columns.h"

// What this table calls one of our columns.
static const char *table_name_of(const TableSource *from, const char *name)
{
    // Ours, and then the names to look for, which are mostly those of Instruments.
    static const char *const others[][4] = {{"cpu", "cpu", "core", "core_index"},
                                            {"dur", "dur", "duration"},
                                            {"id", "counter_id"},
                                            {"state", "thread_state"},
                                            {"gpu", "accelerator_id"}};
    const Request *request = &from->source.request;
    if (strcmp(name, "stack") == 0)
        return request->stack_column ? request->stack_column : stack_columns_usual(from->table);
    if (strcmp(name, "weight") == 0 && request->weight_column)
        return request->weight_column;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        for (size_t j = 1; j < COUNT_OF(*others) && strcmp(name, others[i][0]) == 0; j++)
            if (others[i][j] && tsv_column(from->table, others[i][j]) != TSV_ABSENT)
                return others[i][j];
    return name;
}

void table_require(const Source *source, const char *column, const char *remedy)
{
    const TableSource *from = (const TableSource *)source;
    tsv_require(from->table, table_name_of(from, column), remedy);
}

// A row whose columns were cut away would otherwise pass for one with no data.
void table_require_columns(const TableSource *from, Kind kind)
{
    static const char remedy[] = "pipe a Perfetto trace through pftrace2tsv, without -c";
    const char *names = from->source.request.columns;
    uint64_t columns = kinds_columns((Kinds)1 << kind);
    for (Text rest = text_of(names ? names : ""), word; text_split(&rest, ' ', &word);)
        for (Column column = 0; column < COLUMN_COUNT; column++)
            if (columns >> column & 1 && text_is(word, kinds_column_name(column)))
                tsv_require(from->table, kinds_column_name(column), remedy);
    if (!from->source.request.allows_no_ts)
        tsv_require(from->table, "ts", remedy);
}

static void find_series_columns(TableSource *from)
{
    static const Column columns[] = {COLUMN_KIND,    COLUMN_NAME,    COLUMN_CPU,   COLUMN_PID,
                                     COLUMN_PROCESS, COLUMN_UNIT,    COLUMN_LABEL, COLUMN_SUBSYSTEM,
                                     COLUMN_UID,     COLUMN_PACKAGE, COLUMN_ID,    COLUMN_GPU};
    enum { COUNTER_COLUMNS = 6 };
    from->series_column_count = 0;
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        // The kind stays, so that the list is never empty.
        if (i == 0 || from->at[columns[i]] != TSV_ABSENT)
            from->series_columns[from->series_column_count++] = columns[i];
        if (i < COUNTER_COLUMNS)
            from->counter_column_count = from->series_column_count;
    }
}

void table_find_columns(TableSource *from)
{
    Source *source = &from->source;
    source->columns = 0;
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        int at = tsv_column(from->table, table_name_of(from, kinds_column_name(column)));
        source->columns |= (uint64_t)(at != TSV_ABSENT) << column;
        from->at[column] = source->request.ignored >> column & 1 ? TSV_ABSENT : at;
    }
    from->is_usual = true;
    for (int column = 0; column < USUAL_COLUMNS; column++)
        from->is_usual &= from->at[column] == column;
    find_series_columns(from);
    from->stack = stack_columns_find(from->table, table_name_of(from, "stack"));
    const char *weight = tsv_column_name(from->table, from->at[COLUMN_WEIGHT]);
    from->weight_unit =
        text_of(source->request.weight_column && strcmp(weight, "weight") != 0 ? weight : "");
    int pid = from->at[COLUMN_PID];
    from->is_task_in_order = pid != TSV_ABSENT && from->at[COLUMN_TID] == pid + 1 &&
                             from->at[COLUMN_PROCESS] == pid + 2 &&
                             from->at[COLUMN_THREAD] == pid + 3;
}
