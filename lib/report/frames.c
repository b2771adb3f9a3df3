// The sections on the app's frames. They show the run that had most to explain.
#include "report/run_table.h"
#include "report/sections.h"

enum { MAX_PROCESSES = 5, MAX_CAUSES = 10 };

static RunTable read_of_app(Page *page, const Scenario *scenario, const Run *run, const char *table)
{
    RunTable summary = run_table_read(page, run, table);
    choice_keep_matching(&summary.sheet, "process", text_of(scenario->app));
    return summary;
}

static void section_times(Page *page, const Scenario *scenario, const Run *run)
{
    static const PageColumn columns[] = {
        {"process", "Process", CELL_TEXT, 0},
        {"frames", "Frames", CELL_NUMBER, 0},
        {"jank_pct", "Late, %", CELL_NUMBER, 1},
        {"dur_p50_ms", "p50, ms", CELL_NUMBER, 1},
        {"dur_p90_ms", "p90, ms", CELL_NUMBER, 1},
        {"dur_p99_ms", "p99, ms", CELL_NUMBER, 1},
        {0},
    };
    RunTable times = read_of_app(page, scenario, run, "times");
    run_table_keep_filled(&times, "ts");
    RunTable frames = run_table_read(page, run, "frames");
    page_open_section(page, "frames", "Frame times");
    run_table_plot(page, &times, (Plot){.draw = plot_frames},
                   "The app's frames from when each was due, in the run with the most late ones.");
    run_table_show(page, &frames, MAX_PROCESSES, columns, "From a frame's start to its end.");
    page_close_section(page);
    run_table_free(&times);
    run_table_free(&frames);
}

static void add_evidence(Page *page, const Sheet *jank, size_t row)
{
    Buffer *out = page->out;
    double overrun_ms = sheet_number(jank, row, "overrun_ms");
    HTML(out, "<p class=\"evidence\"><span class=\"badge cause\">{cell}</span> <b>Frame {cell}",
         sheet_text(jank, row, "cause").data, sheet_text(jank, row, "frame").data);
    if (overrun_ms > 0)
        buffer_printf(out, ", %.1f&nbsp;ms over", overrun_ms);
    HTML(out, ".</b> {cell}</p>\n", sheet_text(jank, row, "evidence").data);
}

static void section_causes(Page *page, const Scenario *scenario, const RunTable *jank)
{
    static const PageColumn columns[] = {
        {"cause", "Cause", CELL_TEXT, 0},           {"frames", "Frames", CELL_NUMBER, 0},
        {"overrun_ms", "Over, ms", CELL_NUMBER, 1}, {"slice", "Slice", CELL_TEXT, 0},
        {"culprit", "Culprit", CELL_TEXT, 0},       {0},
    };
    RunTable causes = read_of_app(page, scenario, jank->run, "causes");
    page_open_section(page, "jank", "Causes of jank");
    run_table_show(page, &causes, MAX_CAUSES, columns, "What to fix first.");
    Choice rows = choice_all(&jank->sheet);
    choice_sort(&rows, &jank->sheet, "overrun_ms");
    Intern shown = {0};
    for (size_t i = 0; i < rows.count; i++) {
        size_t count = intern_count(&shown);
        if (intern_add(&shown, sheet_text(&jank->sheet, rows.items[i], "cause")) == count)
            add_evidence(page, &jank->sheet, rows.items[i]);
    }
    run_table_source(page, jank,
                     job_format(page->job, "The evidence for the worst of each cause, among %s.",
                                job_count(page->job, rows.count, "late frame")));
    intern_free(&shown);
    page_close_section(page);
    run_table_free(&causes);
    free(rows.items);
}

static void add_timeline(Page *page, const RunTable *jank, Text frame, Text pid)
{
    const Sheet *late = &jank->sheet;
    double deadline_ts = NAN;
    for (size_t row = 0; row < late->row_count; row++)
        if (text_equal(sheet_text(late, row, "frame"), frame) &&
            text_equal(sheet_text(late, row, "pid"), pid)) {
            add_evidence(page, late, row);
            deadline_ts = sheet_number(late, row, "ts") + 1e6 * sheet_number(late, row, "dur_ms") -
                          1e6 * sheet_number(late, row, "overrun_ms");
        }
    RunTable slices = run_table_read(page, jank->run, "worst");
    run_table_keep_filled(&slices, "dur");
    Choice rows = choice_all(&slices.sheet);
    choice_where_is(&rows, &slices.sheet, "frame", frame);
    choice_keep(&rows, &slices.sheet);
    page_plot(page, &(Plot){plot_timeline, .sheet = &slices.sheet, .deadline_ts = deadline_ts},
              "Timeline of the frame");
    run_table_free(&slices);
}

static void section_worst(Page *page, const Scenario *scenario, const RunTable *jank)
{
    RunTable worst = read_of_app(page, scenario, jank->run, "worst");
    run_table_keep_filled(&worst, "dur");
    const Sheet *slices = &worst.sheet;
    if (slices->row_count > 0) {
        page_open_section(page, "worst", "The worst frames");
        for (size_t row = 0; row < slices->row_count; row++) {
            Text frame = sheet_text(slices, row, "frame");
            if (row == 0 || !text_equal(frame, sheet_text(slices, row - 1, "frame")))
                add_timeline(page, jank, frame, sheet_text(slices, row, "pid"));
        }
        run_table_source(page, &worst,
                         "The slices that each frame waited for. The guilty one is red, and the "
                         "dashed line is the deadline.");
        page_close_section(page);
    }
    run_table_free(&worst);
}

void sections_of_frames(Page *page, const Scenario *scenario)
{
    const Run *run = run_table_choose_run(scenario, "frames", scenario->app, "janky", 1);
    if (!run)
        return;
    section_times(page, scenario, run);
    RunTable jank = read_of_app(page, scenario, run, "jank");
    if (jank.sheet.row_count > 0) {
        section_causes(page, scenario, &jank);
        section_worst(page, scenario, &jank);
    }
    run_table_free(&jank);
}
