#include "table/stat.h"

#include <inttypes.h>

#include "base/intern.h"
#include "table/distribution.h"
#include "table/natural.h"
#include "trace/row.h"
#include "tsv/number.h"
#include "tsv/writer.h"

typedef struct {
    int64_t ts; // where its interval starts
    Text cells; // each followed by a tab
    Distribution distribution;
} StatGroup;

typedef struct {
    TsvReader *table;
    int column, ts_column;
    ARRAY(int) group_columns;
    int64_t every_ns, origin_ts;

    Intern keys; // a group's ts, and then its cells
    ARRAY(StatGroup) groups;
    Buffer key;
} Stat;

static void find_columns(Stat *stat, const StatOptions *options)
{
    stat->column = tsv_require(stat->table, options->column, "name one of those");
    Text name;
    for (Text rest = options->groups ? text_of(options->groups) : (Text){0};
         text_split(&rest, ',', &name);) {
        char *string = text_copy(name);
        ARRAY_PUSH(&stat->group_columns, tsv_require(stat->table, string, "give -g one of those"));
        free(string);
    }
    if (stat->every_ns)
        stat->ts_column = tsv_require(stat->table, "ts", "--every needs it");
}

// Intervals count from trace_start or, in a table without it, from the first row that has a ts.
static void find_origin(Stat *stat)
{
    TsvReader *table = stat->table;
    Text kind = tsv_trimmed(table, tsv_column(table, "kind"));
    bool is_start = text_is_any_case(kind, "meta") &&
                    text_is(tsv_trimmed(table, tsv_column(table, "name")), "trace_start");
    if (!text_is_any_case(kind, "loss"))
        stat->origin_ts =
            tsv_int_or(table, is_start ? tsv_column(table, "text") : stat->ts_column, ROW_NONE);
}

static StatGroup *group_of_row(Stat *stat, int64_t ts)
{
    stat->key.size = 0;
    buffer_append(&stat->key, (Text){(const char *)&ts, sizeof ts});
    for (size_t i = 0; i < stat->group_columns.count; i++) {
        buffer_append(&stat->key, tsv_trimmed(stat->table, stat->group_columns.items[i]));
        buffer_append_char(&stat->key, '\t');
    }
    uint32_t id = intern_add(&stat->keys, buffer_text(&stat->key));
    if (id == stat->groups.count)
        ARRAY_PUSH(
            &stat->groups,
            (StatGroup){.ts = ts, .cells = text_from(intern_text(&stat->keys, id), sizeof ts)});
    return &stat->groups.items[id];
}

static bool add_integer(Distribution *distribution, Text text)
{
    int64_t integer;
    uint64_t large;
    if (parse_int(text, &integer))
        distribution_add_integer(distribution, integer);
    else if (parse_uint(text, &large))
        distribution_add_integer(distribution, large);
    else
        return false;
    return true;
}

static void add_value(Stat *stat, Distribution *distribution)
{
    int64_t integer;
    if (parse_padded_int(tsv_cell(stat->table, stat->column), &integer)) {
        distribution_add_integer(distribution, integer);
        return;
    }
    const char *name = tsv_column_name(stat->table, stat->column);
    if (strcmp(name, "ts") == 0 || strcmp(name, "dur") == 0) {
        distribution_add_integer(distribution, tsv_int(stat->table, stat->column));
        return;
    }
    double value = tsv_number(stat->table, stat->column);
    char room[TSV_NUMBER_SIZE];
    if (fabs(value) < 1e15 ||
        !add_integer(distribution, tsv_plain_number(stat->table, stat->column, room)))
        distribution_add(distribution, value);
}

static void warn_if_total(const TsvReader *table)
{
    Text name = tsv_cell(table, 0);
    if (text_is(name, "Total") || text_is(name, "TOTAL") || text_is(name, "Grand Total"))
        warning("%s:%" PRIu64 ": this row counts like the others; remove it if it is their total",
                tsv_file_name(table), tsv_line_number(table));
}

static void read_rows(Stat *stat)
{
    stat->origin_ts = ROW_NONE;
    while (tsv_next(stat->table)) {
        if (stat->every_ns && stat->origin_ts == ROW_NONE)
            find_origin(stat);
        if (tsv_trimmed(stat->table, stat->column).size == 0)
            continue;
        warn_if_total(stat->table);
        int64_t ts = stat->every_ns ? range_interval_ts(tsv_int(stat->table, stat->ts_column),
                                                        stat->origin_ts, stat->every_ns)
                                    : 0;
        add_value(stat, &group_of_row(stat, ts)->distribution);
    }
}

static int by_time_and_name(const void *left, const void *right)
{
    const StatGroup *a = left;
    const StatGroup *b = right;
    return a->ts != b->ts ? COMPARE(a->ts, b->ts) : natural_compare(a->cells, b->cells);
}

static void write_groups(Stat *stat)
{
    Text cell;
    tsv_begin();
    for (size_t i = 0; i < stat->group_columns.count; i++)
        tsv_put_cell(text_of(tsv_column_name(stat->table, stat->group_columns.items[i])));
    for (Text rest = text_of(stat->every_ns ? DISTRIBUTION_COLUMNS " ts" : DISTRIBUTION_COLUMNS);
         text_split(&rest, ' ', &cell);)
        tsv_put_text(cell);
    tsv_end_row();
    for (size_t i = 0; i < stat->groups.count; i++) {
        StatGroup *group = &stat->groups.items[i];
        for (Text rest = group->cells; rest.size > 0 && text_split(&rest, '\t', &cell);)
            tsv_put_cell(cell);
        distribution_put(&group->distribution);
        if (stat->every_ns)
            tsv_put_int(group->ts);
        tsv_end_row();
    }
}

void stat_write(TsvReader *table, const StatOptions *options)
{
    Stat stat = {.table = table, .every_ns = options->every_ns};
    find_columns(&stat, options);
    read_rows(&stat);
    if (stat.groups.count == 0 && !options->groups && !stat.every_ns)
        group_of_row(&stat, 0);
    ARRAY_SORT(&stat.groups, by_time_and_name);
    write_groups(&stat);
    free(stat.group_columns.items);
    free(stat.groups.items);
    intern_free(&stat.keys);
    buffer_free(&stat.key);
}
