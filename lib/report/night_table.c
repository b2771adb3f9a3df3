#include "report/night_table.h"

#include "nightly/summaries.h"

NightTable night_table_read(Page *page, Runs runs, const char *table, const char *column,
                            const char *app)
{
    NightTable night = {0};
    for (const Run *run = runs.first; run < runs.end; run++)
        if (!run->failure && summaries_have(run, text_of(table)))
            ARRAY_PUSH(&night.tables, run_table_read(page, run, table));
    for (size_t i = 0; i < night.tables.count; i++) {
        RunTable *summary = &night.tables.items[i];
        choice_keep_matching(&summary->sheet, column, text_of(app));
        for (size_t row = 0; row < summary->sheet.row_count; row++)
            ARRAY_PUSH(&night.rows, (NightRow){summary, row, 0});
    }
    return night;
}

static int greatest_first(const void *left, const void *right)
{
    const NightRow *a = left;
    const NightRow *b = right;
    return FIRST_ORDER(COMPARE(b->rank, a->rank), COMPARE(a->table, b->table),
                       COMPARE(a->row, b->row));
}

void night_table_sort(NightTable *night, double (*rank)(const NightRow *row))
{
    for (size_t i = 0; rank && i < night->rows.count; i++)
        night->rows.items[i].rank = fmax(rank(&night->rows.items[i]), -INFINITY);
    ARRAY_SORT(&night->rows, greatest_first);
}

Text night_text(const NightRow *row, const char *column)
{
    return sheet_text(&row->table->sheet, row->row, column);
}

double night_number(const NightRow *row, const char *column)
{
    return sheet_number(&row->table->sheet, row->row, column);
}

void night_table_free(NightTable *night)
{
    for (size_t i = 0; i < night->tables.count; i++)
        run_table_free(&night->tables.items[i]);
    free(night->tables.items);
    free(night->rows.items);
}
