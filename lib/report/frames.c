// The sections on the app's frames and hangs. Frames that the viewer saw stutter come first.
#include "report/causes.h"
#include "report/links.h"
#include "report/night_table.h"
#include "report/sections.h"

enum { MAX_PROCESSES = 5, MAX_CAUSES = 10, MAX_WORST = 3, MAX_HANGS = 5, MAX_ID_DIGITS = 9 };

static RunTable read_of_app(Page *page, const Scenario *scenario, const Run *run, const char *table)
{
    RunTable summary = run_table_read(page, run, table);
    choice_keep_matching(&summary.sheet, "process", text_of(scenario->app));
    return summary;
}

// Only the app is listed: a process that the trace does not name goes by its layer's name.
static void section_times(Page *page, const Scenario *scenario, const Run *run)
{
    static const PageColumn columns[] = {
        {"process", "Process", CELL_TEXT, 0},
        {"hitch_ms_per_s", "Hitches, ms/s", CELL_NUMBER, 1},
        {"hitch_ms", "Hitches, ms", CELL_NUMBER, 1},
        {"frames", "Frames", CELL_NUMBER, 0},
        {"skipped", "Skipped", CELL_MINOR, 0},
        {"jank_pct", "Late, %", CELL_NUMBER, 1},
        {"dur_p50_ms", "p50, ms", CELL_NUMBER, 1},
        {"dur_p90_ms", "p90, ms", CELL_MINOR, 1},
        {"dur_p99_ms", "p99, ms", CELL_NUMBER, 1},
        {0},
    };
    RunTable times = read_of_app(page, scenario, run, "times");
    run_table_keep_filled(&times, "ts");
    RunTable frames = read_of_app(page, scenario, run, "frames");
    if (frames.sheet.row_count > 0) {
        page_open_section(page, "frames", "Frame times");
        run_table_plot(
            page, &times, (Plot){.draw = plot_frames},
            "The app's frames from when each was due, in the run with the most late ones.");
        run_table_show(page, &frames, MAX_PROCESSES, columns,
                       sheet_text(&frames.sheet, 0, "dur_p50_ms").size > 0
                           ? "From a frame's start to its end."
                           : "The run with the most hitches.");
        run_table_add_warnings(page, run, "frames");
        page_close_section(page);
    }
    run_table_free(&times);
    run_table_free(&frames);
}

static double start_ts_of(Page *page, const Run *run)
{
    RunTable meta = run_table_read(page, run, "meta");
    double start_ts = NAN;
    for (size_t row = 0; row < meta.sheet.row_count; row++)
        if (text_is(sheet_text(&meta.sheet, row, "name"), "trace_start"))
            start_ts = sheet_number(&meta.sheet, row, "text");
    run_table_free(&meta);
    return start_ts;
}

// Where a trace has no vsync ids, a frame goes by its ts. This gives such numbers, after the word
// "frame", as seconds into the trace.
static const char *with_frame_times(Page *page, const Run *run, const char *sentence)
{
    double start_ts = fmax(start_ts_of(page, run), 0);
    Buffer out = {0};
    for (const char *word; (word = strstr(sentence, "rame "));) {
        const char *number = word + strlen("rame ");
        size_t digits = strspn(number, "0123456789");
        double ts = strtod(number, NULL);
        bool is_ts = digits > MAX_ID_DIGITS && ts >= start_ts;
        buffer_append(&out, (Text){sentence, (size_t)(number - sentence)});
        if (is_ts)
            buffer_printf(&out, "at %.3f s", (ts - start_ts) / 1e9);
        sentence = is_ts ? number + digits : number;
    }
    const char *kept = job_format(page->job, "%s%s", buffer_string(&out), sentence);
    buffer_free(&out);
    return kept;
}

static void add_evidence(Page *page, const NightRow *row, const char *title, TracePlace place)
{
    HTML(page->out,
         "<p class=\"evidence\"><span class=\"badge cause\">{cell}</span> <b>{cell}.</b> {cell} "
         "<span class=\"amount\">({raw})</span>",
         night_text(row, "cause").data, with_frame_times(page, row->table->run, title),
         with_frame_times(page, row->table->run, night_text(row, "evidence").data),
         row->table->run->name);
    links_add(page, row->table->run, &place);
    html_markup(page->out, "</p>\n");
}

static TracePlace place_of(const NightRow *row)
{
    return links_place_of(&row->table->sheet, row->row, night_number(row, "dur_ms"));
}

static void add_frame(Page *page, const NightRow *frame, TracePlace place)
{
    double overrun_ms = night_number(frame, "overrun_ms");
    double visible = night_number(frame, "visible");
    add_evidence(
        page, frame,
        job_format(page->job, "Frame %s%s%s", night_text(frame, "frame").data,
                   overrun_ms > 0 ? job_format(page->job, ", %.1f ms over", overrun_ms) : "",
                   visible == 1   ? ", visible"
                   : visible == 0 ? ", not visible"
                                  : ""),
        place);
}

// A frame that the viewer saw stutter is worse than any that spare buffers hid.
static double badness_of(const NightRow *frame)
{
    double overrun_ms = night_number(frame, "overrun_ms");
    return (isnan(overrun_ms) ? night_number(frame, "dur_ms") : overrun_ms) -
           (night_number(frame, "visible") == 0 ? 1e9 : 0);
}

static bool only_followed(const NightRow *frame)
{
    return text_lists("knock-on buffer-stuffing", night_text(frame, "cause"));
}

static void section_causes(Page *page, const NightTable *jank, const Sheet *causes)
{
    static const PageColumn columns[] = {
        {"cause", "Cause", CELL_TEXT, 0},
        {"visible", "Visible", CELL_NUMBER, 0},
        {"frames", "Late", CELL_NUMBER, 0},
        {"overrun_ms", "Over, ms", CELL_MINOR, 1},
        {"slice", "Slice", CELL_TEXT, 0},
        {"culprit", "Culprit", CELL_TEXT, 0},
        {0},
    };
    page_open_section(page, "jank", "Causes of jank");
    page_table(page, causes, MAX_CAUSES, columns);
    Intern shown = {0};
    for (size_t i = 0; i < jank->rows.count; i++) {
        const NightRow *frame = &jank->rows.items[i];
        size_t count = intern_count(&shown);
        if (!only_followed(frame) && intern_add(&shown, night_text(frame, "cause")) == count)
            add_frame(page, frame, place_of(frame));
    }
    run_table_source(
        page, jank->rows.items[0].table,
        job_format(page->job,
                   "%s in %s%s, and the worst of each cause. A visible one cost the viewer a "
                   "refresh. These need not be what changed.",
                   job_count(page->job, jank->rows.count, "late frame"),
                   job_count(page->job, jank->tables.count, "run"),
                   causes->row_count > MAX_CAUSES
                       ? job_format(page->job, " (the first %d of %zu rows)", MAX_CAUSES,
                                    causes->row_count)
                       : ""));
    intern_free(&shown);
    page_close_section(page);
}

// Only a run's worst frames have their slices kept.
static void add_timeline(Page *page, const NightRow *frame)
{
    RunTable worst = run_table_read(page, frame->table->run, "worst");
    Sheet *slices = &worst.sheet;
    run_table_keep_filled(&worst, "dur");
    Choice rows = choice_all(slices);
    choice_where_is(&rows, slices, "frame", night_text(frame, "frame"));
    choice_where_is(&rows, slices, "pid", night_text(frame, "pid"));
    choice_keep(&rows, slices);
    TracePlace place = place_of(frame);
    for (size_t row = 0; row < slices->row_count; row++)
        if (sheet_number(slices, row, "ts") == place.slice_ts &&
            text_equal(sheet_text(slices, row, "slice"), night_text(frame, "slice")))
            place.slice_dur = sheet_number(slices, row, "dur");
    add_frame(page, frame, place);
    double deadline_ts = place.ts + place.dur - 1e6 * night_number(frame, "overrun_ms");
    run_table_plot(page, &worst, (Plot){plot_timeline, .deadline_ts = deadline_ts},
                   "The guilty slice is red, and the dashed line is the deadline.");
    run_table_free(&worst);
}

static void section_worst(Page *page, const NightTable *jank)
{
    size_t count = 0;
    for (size_t i = 0; i < jank->rows.count && count < MAX_WORST; i++) {
        const NightRow *frame = &jank->rows.items[i];
        if (only_followed(frame))
            continue;
        if (count++ == 0)
            page_open_section(page, "worst", "The worst frames");
        add_timeline(page, frame);
    }
    if (count > 0)
        page_close_section(page);
}

void sections_of_frames(Page *page, const Scenario *scenario)
{
    const Run *run = run_table_choose_run(scenario->runs, "frames", scenario->app, "janky", 1);
    if (run)
        section_times(page, scenario, run);
    NightTable jank = night_table_read(page, scenario->runs, "jank", "process", scenario->app);
    if (jank.rows.count > 0) {
        Sheet causes = causes_sum(page->job, &jank);
        night_table_sort(&jank, badness_of);
        section_causes(page, &jank, &causes);
        section_worst(page, &jank);
        sheet_free(&causes);
    }
    night_table_free(&jank);
}

static double length_of(const NightRow *hang)
{
    return night_number(hang, "dur_ms");
}

void section_hangs(Page *page, const Scenario *scenario)
{
    NightlyJob *job = page->job;
    NightTable hangs = night_table_read(page, scenario->runs, "hangs", "process", scenario->app);
    night_table_sort(&hangs, length_of);
    if (hangs.rows.count > 0) {
        page_open_section(page, "hangs", "Hangs");
        for (size_t i = 0; i < MIN(hangs.rows.count, MAX_HANGS); i++) {
            const NightRow *hang = &hangs.rows.items[i];
            add_evidence(page, hang,
                         job_format(job, "%.0f ms, %s in %s", length_of(hang),
                                    night_text(hang, "type").data,
                                    night_text(hang, "process").data),
                         place_of(hang));
        }
        run_table_source(page, hangs.rows.items[0].table,
                         job_format(job, "%s in %s, the longest first.",
                                    job_count(job, hangs.rows.count, "hang"),
                                    job_count(job, hangs.tables.count, "run")));
        page_close_section(page);
    }
    night_table_free(&hangs);
}
