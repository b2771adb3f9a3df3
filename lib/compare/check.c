#include "compare/check.h"

#include <math.h>

#include "base/near.h"
#include "compare/layout.h"
#include "table/distribution.h"
#include "tsv/writer.h"

// One file of budgets may serve the nightly job too, and so name other tables and scenarios.
static bool applies(const Budget *budget, const Sheet *summary, const char *scenario)
{
    const Summary *found = summary_of(summary);
    return (budget->table.size == 0 ||
            (found && strcmp(summary_signature(found),
                             summary_signature(summary_named(budget->table))) == 0)) &&
           (!scenario || choice_matches(budget->scenario, text_of(scenario)));
}

static void require_measures(const Budgets *budgets, const Sheet *summary, const char *scenario)
{
    size_t applying = 0;
    for (size_t i = 0; i < budgets->list.count; i++) {
        const Budget *budget = &budgets->list.items[i];
        if (!applies(budget, summary, scenario))
            continue;
        applying++;
        if (sheet_column(summary, budget->measure) == TSV_ABSENT) {
            Intern measures = {0};
            summary_add_measures(&measures, summary);
            budget_fail_measure(budgets, budget, &measures);
        }
    }
    if (applying == 0)
        fail("%s: each budget is for another table or scenario; add one for this summary",
             budgets->sheet.file);
}

// Events that were looked for and not found are 0, unless the name looks like a slip for a row's.
static double value_without_rows(const Budget *budget, const Sheet *summary)
{
    const Summary *kind = summary_of(summary);
    TableLayout layout = {.counts_events = kind && kind->counts_events,
                          .is_distribution = sheet_has(summary, DISTRIBUTION_COLUMNS)};
    for (size_t row = 0; row < summary->row_count; row++)
        if (near_is_typo(budget->name,
                         sheet_cell(summary, row, summary_name_column(summary))->text))
            return NAN;
    return layout_counts_events(&layout, budget->measure) ? 0 : NAN;
}

static size_t check_budget(const Budget *budget, const Sheet *summary)
{
    int column = sheet_column(summary, budget->measure);
    size_t matched = 0;
    size_t broken = 0;
    int name_column = summary_name_column(summary);
    for (size_t row = 0; row < summary->row_count; row++) {
        Text name = sheet_cell(summary, row, name_column)->text;
        if (!choice_matches(budget->name, name))
            continue;
        matched++;
        bool is_empty_sum =
            text_is(budget->measure, "sum") && text_is(sheet_text(summary, row, "count"), "0");
        broken +=
            !budget_put(budget, name, is_empty_sum ? 0 : sheet_number_at(summary, row, column));
        tsv_end_row();
    }
    if (matched == 0) {
        broken += !budget_put(budget, budget->name, value_without_rows(budget, summary));
        tsv_end_row();
    }
    return broken;
}

size_t check_write(const Budgets *budgets, const Sheet *summary, const char *scenario)
{
    require_measures(budgets, summary, scenario);
    tsv_write_header(BUDGET_COLUMNS);
    size_t broken = 0;
    for (size_t i = 0; i < budgets->list.count; i++)
        if (applies(&budgets->list.items[i], summary, scenario))
            broken += check_budget(&budgets->list.items[i], summary);
    return broken;
}
