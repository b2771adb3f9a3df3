#include "compare/budget.h"

#include <math.h>

#include "base/near.h"
#include "summary/summary.h"
#include "tsv/header.h"
#include "tsv/writer.h"

static Text lower_name(Sheet *sheet, size_t row, const char *column)
{
    Buffer name = {0};
    header_append_name(&name, sheet_text(sheet, row, column));
    uint32_t id = intern_add(&sheet->texts, buffer_text(&name));
    buffer_free(&name);
    return intern_text(&sheet->texts, id);
}

static Budget read_budget(Sheet *sheet, size_t row)
{
    Text scenario = sheet_text(sheet, row, "scenario");
    Budget budget = {
        .row = row,
        .name = sheet_text(sheet, row, "name"),
        .scenario = scenario.size > 0 ? scenario : TEXT("*"),
        .table = lower_name(sheet, row, "table"),
        .measure = lower_name(sheet, row, "measure"),
        .min = sheet_number(sheet, row, "min"),
        .max = sheet_number(sheet, row, "max"),
    };
    if (budget.name.size == 0 || budget.measure.size == 0)
        sheet_fail(sheet, row,
                   "this budget lacks its name or its measure; the name * stands for every row");
    if (isnan(budget.min) && isnan(budget.max))
        sheet_fail(sheet, row, "this budget has no limit; give it a min or a max");
    if (budget.min > budget.max)
        sheet_fail(sheet, row, "this budget's min is above its max; swap them");
    const Summary *summary = summary_named(budget.table);
    if (budget.table.size > 0 && (!summary || !summary->key)) {
        Buffer tables = {0};
        sheet_fail(sheet, row, "there is no table '%.*s'; the tables are %s",
                   TEXT_ARGS(budget.table), summary_names(&tables, false));
    }
    return budget;
}

static bool holds_only_numbers(const Sheet *sheet, int column)
{
    size_t numbers = 0;
    for (size_t row = 0; row < sheet->row_count; row++)
        numbers += sheet_cell(sheet, row, column)->text.size > 0;
    return numbers > 0 && !sheet_column_has_text(sheet, column);
}

// Other columns are for people's notes. But where there is no max, numbers are likely to be that.
static bool is_mistyped_limit(const Sheet *sheet, int column)
{
    Text name = sheet->names.items[column];
    if (text_lists("name measure min max scenario table", name))
        return false;
    if (text_starts_with(name, "min") || text_starts_with(name, "max"))
        return true;
    bool is_near = near_is_typo(name, TEXT("min")) || near_is_typo(name, TEXT("max"));
    return (is_near && !sheet_has(sheet, "min max")) ||
           (!sheet_has(sheet, "max") && holds_only_numbers(sheet, column));
}

Budgets budgets_read(const char *path)
{
    static const char remedy[] = "budgets have the columns name, measure, min and max";
    Budgets budgets = {.sheet = sheet_read_file(path)};
    sheet_require(&budgets.sheet, TEXT("name"), remedy);
    sheet_require(&budgets.sheet, TEXT("measure"), remedy);
    if (!sheet_has(&budgets.sheet, "min"))
        sheet_require(&budgets.sheet, TEXT("max"), remedy);
    for (int column = 0; column < (int)budgets.sheet.names.count; column++)
        if (is_mistyped_limit(&budgets.sheet, column))
            fail("%s: the column '%.*s' would be ignored; %s", budgets.sheet.file,
                 TEXT_ARGS(budgets.sheet.names.items[column]), remedy);
    if (budgets.sheet.row_count == 0)
        fail("%s: there is no budget below the header; add a row for each", budgets.sheet.file);
    for (size_t row = 0; row < budgets.sheet.row_count; row++)
        ARRAY_PUSH(&budgets.list, read_budget(&budgets.sheet, row));
    return budgets;
}

void budget_fail_measure(const Budgets *budgets, const Budget *budget, const Intern *measures)
{
    Buffer names = {0};
    for (uint32_t i = 0; i < intern_count(measures); i++)
        buffer_append_listed(&names, intern_text(measures, i));
    sheet_fail(&budgets->sheet, budget->row, "there is no measure '%.*s'; the measures are %s",
               TEXT_ARGS(budget->measure), names.size > 0 ? buffer_string(&names) : "none");
}

bool budget_put(const Budget *budget, Text name, double value)
{
    const char *breach = isnan(value)          ? "missing"
                         : value > budget->max ? "over"
                         : value < budget->min ? "under"
                                               : NULL;
    tsv_put_cell(name);
    tsv_put_cell(budget->measure);
    tsv_put_double(budget->min);
    tsv_put_double(budget->max);
    tsv_put_double(value);
    tsv_put_string(breach ? breach : "ok");
    return !breach;
}

void budgets_free(Budgets *budgets)
{
    sheet_free(&budgets->sheet);
    free(budgets->list.items);
}
