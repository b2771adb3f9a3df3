// The sections on power, memory and the GPU, each from a typical run.
#include "report/run_table.h"
#include "report/sections.h"

enum { MAX_ROWS = 12, MAX_PROCESSES = 8, MAX_COUNTERS = 40 };

static void add_table(Page *page, const Run *run, const char *table, size_t most,
                      const PageColumn *columns, const char *caption)
{
    RunTable summary = run_table_read(page, run, table);
    run_table_show(page, &summary, most, columns, caption);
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
    const Run *run = run_table_choose_run(scenario->runs, "total", "*", "avg_mw", RUN_MEDIAN);
    if (!run)
        run = run_table_choose_run(scenario->runs, "battery", "*", "avg_ma", RUN_MEDIAN);
    if (!run)
        return;
    page_open_section(page, "power", "Power");
    RunTable power = run_table_read(page, run, "power");
    run_table_keep_filled(&power, "ts");
    run_table_plot(page, &power, (Plot){.draw = plot_power}, "Power over time, in the median run.");
    run_table_free(&power);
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
        page, run_table_choose_run(scenario->runs, "impact", "*", "value", RUN_MEDIAN), "impact");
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
        run_table_choose_run(scenario->runs, "memory", scenario->app, "peak_mib", RUN_MEDIAN);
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
    const Run *run = run_table_choose_run(scenario->runs, "gpu", "*", "mean", RUN_MEDIAN);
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
