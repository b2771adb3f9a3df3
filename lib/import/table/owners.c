#include "import/table/owners.h"

uint32_t table_add_task(TableSource *from)
{
    return source_add_task(
        &from->source, (Task){table_number(from, COLUMN_PID), table_number(from, COLUMN_TID),
                              table_name(from, COLUMN_PROCESS), table_name(from, COLUMN_THREAD)});
}

static Text own_cell(const TableSource *from, const char *name)
{
    return tsv_trimmed(from->table, tsv_column(from->table, name));
}

// Instruments gives a unit such as GB/s only in a counter's description.
static Name gpu_unit(TableSource *from)
{
    Text unit = text_trim(table_cell(from, COLUMN_UNIT));
    Text flag = own_cell(from, "is_percentage");
    Text description = own_cell(from, "description");
    size_t at = text_find(description, "B/s");
    if (text_is_any_case(own_cell(from, "type"), "Percentage") || text_is(flag, "1") ||
        text_is_any_case(flag, "Yes")) {
        unit = TEXT("%");
    } else if (unit.size == 0 && at != TEXT_NOT_FOUND) {
        size_t start = at;
        while (start > 0 && at - start < 2 && strchr("kKMGTi", description.data[start - 1]))
            start--;
        unit = (Text){description.data + start, at - start + strlen("B/s")};
    }
    return names_add_cell(&from->source.names, unit);
}

// A name, or a number that a spreadsheet may have grouped.
static Name gpu_name(TableSource *from)
{
    char room[TSV_NUMBER_SIZE];
    uint64_t plain;
    if (parse_uint(text_trim(table_cell(from, COLUMN_GPU)), &plain) ||
        tsv_plain_number(from->table, from->at[COLUMN_GPU], room).size == 0)
        return table_name(from, COLUMN_GPU);
    return names_number(&from->source.names, table_number(from, COLUMN_GPU));
}

uint32_t table_add_series(TableSource *from)
{
    Source *source = &from->source;
    Name unit = source->row.kind == KIND_GPU ? gpu_unit(from) : table_name(from, COLUMN_UNIT);
    return source_add_series(
        source, (Series){table_number(from, COLUMN_CPU), table_number(from, COLUMN_PID),
                         table_number(from, COLUMN_UID), table_number(from, COLUMN_ID),
                         table_name(from, COLUMN_PROCESS), table_name(from, COLUMN_NAME), unit,
                         table_name(from, COLUMN_LABEL), table_name(from, COLUMN_SUBSYSTEM),
                         table_name(from, COLUMN_PACKAGE), gpu_name(from), source->row.kind});
}
