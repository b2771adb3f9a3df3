#include "report/measure_unit.h"

#include "nightly/headlines.h"
#include "nightly/summaries.h"
#include "report/run_table.h"
#include "report/wording.h"

// Profiles, GPU counters and power impacts name their unit in a column, which the comparison does
// not keep.
static ReadableUnit unit_in_run(Page *page, const Scenario *scenario, const Figure *figure)
{
    const Run *run = run_table_choose_run(scenario->runs, figure->table, "*", figure->measure, 1);
    RunTable summary = run_table_read(page, run, figure->table);
    const Sheet *sheet = &summary.sheet;
    // Such a row is named by its counter, or by its process and name. A profile has one unit.
    const char *column = sheet_has(sheet, "counter") ? "counter" : "name";
    Text unit = TEXT("");
    for (size_t row = 0; row < sheet->row_count; row++) {
        Text name = sheet_text(sheet, row, column);
        if (text_equal(name, summaries_first_cell(figure->name)) ||
            text_ends_with(text_of(figure->name), name.data))
            unit = sheet_text(sheet, row, "unit");
    }
    unit = text_of(job_keep(page->job, unit));
    run_table_free(&summary);
    return units_readable(unit);
}

ReadableUnit measure_unit(Page *page, const Sheet *sheet, size_t row)
{
    Figure figure = headlines_figure_of(sheet, row);
    Text measure = text_of(figure.measure);
    const Scenario *scenario = page_scenario(page, sheet_text(sheet, row, "scenario"));
    if (text_lists("frames janky missed stuffed skipped", measure))
        return units_readable(TEXT("frames"));
    if (text_is(measure, "profile_count"))
        return units_readable(TEXT("events"));
    if (text_lists("count hangs samples wakeups", measure))
        return units_readable(text_is(measure, "count") ? TEXT("times") : measure);
    ReadableUnit unit = wording_unit(sheet, row);
    bool has_column = text_lists("gpu heavy impact", text_of(figure.table));
    return unit.name.size > 0 || !has_column || !scenario ? unit
                                                          : unit_in_run(page, scenario, &figure);
}
