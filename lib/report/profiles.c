// The sections on profiles of the CPU and of the heap, each from a typical run.
#include "report/run_table.h"
#include "report/sections.h"

enum { MAX_FUNCTIONS = 12 };

// `before` and `after` are the cells around the weight, which so lands in the column that it is
// for.
static void append_stacks(Buffer *table, const RunTable *folded, const char *before,
                          const char *after)
{
    for (size_t row = 0; row < folded->sheet.row_count; row++)
        buffer_printf(table, "%s\t%s%s%s\n", sheet_text(&folded->sheet, row, "stack").data, before,
                      sheet_text(&folded->sheet, row, "weight").data, after);
}

static void add_flame(Page *page, const RunTable *folded, Buffer *table, const char *caption)
{
    RunTable drawn = {folded->run, folded->table, page_sheet(table)};
    run_table_plot(page, &drawn, (Plot){.draw = plot_flame}, caption);
    run_table_free(&drawn);
}

// The flame graph of a run's table, and the differential one if `old_run` has the table too.
static void add_flames(Page *page, const Run *run, const Run *old_run, const char *name, Text unit)
{
    RunTable now = run_table_read(page, run, name);
    RunTable before = run_table_read(page, old_run, name);
    run_table_keep_filled(&now, "weight");
    const char *unit_cell = job_format(page->job, "\t%s", unit.data);
    Buffer table = {0};
    buffer_append(&table, TEXT("stack\tweight\tweight_unit\n"));
    append_stacks(&table, &now, "", unit_cell);
    add_flame(page, &now, &table, "Flame graph: callers are below, and width is the share.");
    if (before.sheet.row_count > 0) {
        buffer_append(&table, TEXT("stack\told\tnew\tweight_unit\n"));
        append_stacks(&table, &before, "", job_format(page->job, "\t0%s", unit_cell));
        append_stacks(&table, &now, "0\t", unit_cell);
        add_flame(page, &now, &table, "The same against the baseline's median run.");
    }
    run_table_free(&now);
    run_table_free(&before);
}

static Text unit_of(const RunTable *heavy)
{
    return heavy->sheet.row_count > 0 ? sheet_text(&heavy->sheet, 0, "unit") : TEXT("");
}

void section_hot_functions(Page *page, const Scenario *scenario)
{
    static const PageColumn columns[] = {
        {"symbol", "Function", CELL_TEXT, 0},
        {"library", "Library", CELL_TEXT, 0},
        {"self_pct", "Self, %", CELL_SHARE, 1},
        {"total_pct", "Total, %", CELL_NUMBER, 1},
        {0},
    };
    const Run *run = run_table_choose_run(scenario->runs, "heavy", "*", "self", RUN_MEDIAN);
    if (!run)
        return;
    RunTable heavy = run_table_read(page, run, "heavy");
    RunTable chart = run_table_read(page, run, "chart");
    RunTable before = run_table_read(
        page, run_table_choose_run(scenario->baseline, "heavy", "*", "self", RUN_MEDIAN), "heavy");
    // Weights in different units, such as time and cycles, cannot be compared.
    bool is_comparable = text_equal(unit_of(&heavy), unit_of(&before));
    run_table_keep_filled(&chart, "ts");
    page_open_section(page, "hot", "Hot functions");
    run_table_show(page, &heavy, MAX_FUNCTIONS, columns, "By their own time, in the median run.");
    add_flames(page, run, is_comparable ? before.run : NULL, "folded", unit_of(&heavy));
    run_table_plot(page, &chart, (Plot){.draw = plot_depth}, "Stack depth over time, by thread.");
    page_close_section(page);
    run_table_free(&heavy);
    run_table_free(&chart);
    run_table_free(&before);
}

void section_heap(Page *page, const Scenario *scenario)
{
    const Run *run = run_table_choose_run(scenario->runs, "heap", "*", "alloc_mib", RUN_MEDIAN);
    if (!run)
        return;
    page_open_section(page, "heap", "Memory that was not freed");
    add_flames(page, run,
               run_table_choose_run(scenario->baseline, "heap", "*", "alloc_mib", RUN_MEDIAN),
               "heap", TEXT("bytes"));
    page_close_section(page);
}
