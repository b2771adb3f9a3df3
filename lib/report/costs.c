// The sections on where power, memory, the GPU and the CPU's time went, each from a typical run.
#include "report/run_table.h"
#include "report/sections.h"

#define MEDIAN 0.5

enum { MAX_ROWS = 12, MAX_PROCESSES = 8, MAX_COUNTERS = 40 };

static void add_table(Page *page, const Run *run, const char *table, size_t most,
                      const PageColumn *columns, const char *caption)
{
    RunTable summary = run_table_read(page, run, table);
    run_table_show(page, &summary, most, columns, caption);
    run_table_free(&summary);
}

static void add_plot(Page *page, const Run *run, const char *table, const char *x_column, Plot plot,
                     const char *caption)
{
    RunTable summary = run_table_read(page, run, table);
    run_table_keep_filled(&summary, x_column);
    run_table_plot(page, &summary, plot, caption);
    run_table_free(&summary);
}

void section_power(Page *page, const Scenario *scenario)
{
    static const PageColumn subsystems[] = {
        {"name", "Subsystem", CELL_TEXT, 0},
        {"avg_mw", "Mean, mW", CELL_NUMBER, 1},
        {"peak_mw", "Peak, mW", CELL_NUMBER, 1},
        {"share_pct", "Share, %", CELL_SHARE, 1},
        {0},
    };
    static const PageColumn processes[] = {
        {"process", "Process", CELL_TEXT, 0},
        {"avg_mw", "Mean, mW", CELL_NUMBER, 1},
        {"cpu_ms", "CPU, ms", CELL_NUMBER, 0},
        {"share_pct", "Share, %", CELL_SHARE, 1},
        {0},
    };
    static const PageColumn battery[] = {
        {"name", "Source", CELL_TEXT, 0},
        {"avg_mw", "Mean, mW", CELL_NUMBER, 1},
        {"avg_ma", "Mean, mA", CELL_NUMBER, 1},
        {"charge_mah", "Charge, mAh", CELL_NUMBER, 3},
        {0},
    };
    const Run *run = run_table_choose_run(scenario->runs, "total", "*", "avg_mw", MEDIAN);
    if (!run)
        run = run_table_choose_run(scenario->runs, "battery", "*", "avg_ma", MEDIAN);
    if (!run)
        return;
    page_open_section(page, "power", "Power");
    add_plot(page, run, "power", "ts", (Plot){.draw = plot_power},
             "Power over time, in the median run.");
    add_table(page, run, "subsystems", MAX_ROWS, subsystems, "Measured by the power rails.");
    add_table(page, run, "blame", MAX_PROCESSES, processes,
              "The CPU rails' energy, split by an estimate.");
    add_table(page, run, "battery", 1, battery, "The battery's own gauge.");
    run_table_add_warnings(page, run, "battery");
    page_close_section(page);
}

// Instruments gives scores and bytes, where a phone's rails give milliwatts.
void section_power_impact(Page *page, const Scenario *scenario)
{
    static const PageColumn columns[] = {
        {"name", "Measure", CELL_TEXT, 0},
        {"process", "Process", CELL_TEXT, 0},
        {"value", "Value", CELL_NUMBER, HTML_SIGNIFICANT},
        {"peak", "Peak", CELL_MINOR, HTML_SIGNIFICANT},
        {"unit", "Unit", CELL_TEXT, 0},
        {0},
    };
    RunTable impacts = run_table_read(
        page, run_table_choose_run(scenario->runs, "impact", "*", "value", MEDIAN), "impact");
    if (impacts.sheet.row_count > 0) {
        page_open_section(page, "impact", "Power impact");
        run_table_show(page, &impacts, MAX_ROWS, columns, "Power Profiler's figures.");
        page_close_section(page);
    }
    run_table_free(&impacts);
}

void section_memory(Page *page, const Scenario *scenario)
{
    static const PageColumn columns[] = {
        {"process", "Process", CELL_TEXT, 0},          {"measure", "Measure", CELL_TEXT, 0},
        {"last_mib", "Last, MiB", CELL_MINOR, 1},      {"peak_mib", "Peak, MiB", CELL_NUMBER, 1},
        {"growth_mib", "Growth, MiB", CELL_CHANGE, 1}, {0},
    };
    const Run *run =
        run_table_choose_run(scenario->runs, "memory", scenario->app, "peak_mib", MEDIAN);
    RunTable memory = run_table_read(page, run, "memory");
    choice_keep_matching(&memory.sheet, "process", text_of(scenario->app));
    if (memory.sheet.row_count > 0) {
        page_open_section(page, "memory", "Memory");
        run_table_show(page, &memory, MAX_ROWS, columns, "From the first sample to the last.");
        page_close_section(page);
    }
    run_table_free(&memory);
}

void section_gpu(Page *page, const Scenario *scenario)
{
    static const PageColumn columns[] = {
        {"counter", "Counter", CELL_TEXT, 0},
        {"mean", "Mean", CELL_NUMBER, HTML_SIGNIFICANT},
        {"p90", "p90", CELL_NUMBER, HTML_SIGNIFICANT},
        {"max", "Max", CELL_NUMBER, HTML_SIGNIFICANT},
        {"unit", "Unit", CELL_TEXT, 0},
        {0},
    };
    const Run *run = run_table_choose_run(scenario->runs, "gpu", "*", "mean", MEDIAN);
    if (!run)
        return;
    RunTable counters = run_table_read(page, run, "gpu");
    RunTable shares = run_table_read(page, run, "gpu"); // only like units can share an axis
    Choice rows = choice_all(&shares.sheet);
    choice_where_in(&rows, &shares.sheet, "unit", "% percent Percentage");
    choice_keep(&rows, &shares.sheet);
    run_table_keep_filled(&shares, "mean");
    page_open_section(page, "gpu", "GPU counters");
    run_table_plot(page, &shares, (Plot){plot_bars, "counter", .measure = "mean"},
                   "The highest of the counters in percent.");
    run_table_show(page, &counters, MAX_COUNTERS, columns, "Each counter over the whole run.");
    run_table_add_warnings(page, run, "gpu");
    page_close_section(page);
    run_table_free(&counters);
    run_table_free(&shares);
}

static void append_stacks(Page *page, Buffer *table, const Run *run, Text unit, bool is_old)
{
    RunTable folded = run_table_read(page, run, "folded");
    for (size_t row = 0; row < folded.sheet.row_count; row++)
        buffer_printf(table, is_old ? "%s\t0\t%s\t%s\n" : "0\t%s\t%s\t%s\n",
                      sheet_text(&folded.sheet, row, "weight").data,
                      sheet_text(&folded.sheet, row, "stack").data, unit.data);
    run_table_free(&folded);
}

// Weights in different units, such as time and cycles, cannot be compared.
static void add_differential_flame(Page *page, const Scenario *scenario, const Run *run)
{
    RunTable now = run_table_read(page, run, "heavy");
    RunTable before = run_table_read(
        page, run_table_choose_run(scenario->baseline, "heavy", "*", "self", MEDIAN), "heavy");
    if (now.sheet.row_count > 0 && before.sheet.row_count > 0 &&
        text_equal(sheet_text(&now.sheet, 0, "unit"), sheet_text(&before.sheet, 0, "unit"))) {
        Buffer table = {0};
        buffer_append(&table, TEXT("old\tnew\tstack\tweight_unit\n"));
        append_stacks(page, &table, before.run, sheet_text(&now.sheet, 0, "unit"), true);
        append_stacks(page, &table, run, sheet_text(&now.sheet, 0, "unit"), false);
        RunTable changes = {run, "folded", page_sheet(&table)};
        run_table_plot(page, &changes, (Plot){.draw = plot_flame},
                       "The same against the baseline's median run: red is more, and blue less.");
        run_table_free(&changes);
    }
    run_table_free(&now);
    run_table_free(&before);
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
    const Run *run = run_table_choose_run(scenario->runs, "heavy", "*", "self", MEDIAN);
    if (!run)
        return;
    page_open_section(page, "hot", "Hot functions");
    add_table(page, run, "heavy", MAX_ROWS, columns, "By their own time, in the median run.");
    add_plot(page, run, "folded", "weight", (Plot){.draw = plot_flame},
             "Flame graph: callers are below, and width is the share of the samples.");
    add_differential_flame(page, scenario, run);
    add_plot(page, run, "chart", "ts", (Plot){.draw = plot_depth},
             "Stack depth over time, by thread.");
    page_close_section(page);
}
