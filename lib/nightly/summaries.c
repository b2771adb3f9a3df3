#include "nightly/summaries.h"

#include <unistd.h>

#include "table/choice.h"
#include "table/rounding.h"

bool summaries_have_status(const Run *run, size_t row, const char *status)
{
    return text_is(sheet_text(&run->log, row, "status"), status);
}

// The worst frames are those of the process, so its name is part of what was asked for.
static bool is_current(const NightlyJob *job, const Run *run, size_t row)
{
    const char *process = job->options.process;
    Text message = sheet_text(&run->log, row, "message");
    if (run->files.count > 0 && summaries_have_status(run, row, "tag"))
        return text_is(message, run->tag);
    if (run->files.count > 0 && summaries_have_status(run, row, "process"))
        return choice_is(message, process ? process : "");
    return true;
}

void summaries_read_log(NightlyJob *job, Run *run)
{
    run->log = sheet_read_if_there(job_table_path(job, run, "log"));
    run->is_done = run->log.row_count > 0;
    for (size_t row = 0; row < run->log.row_count; row++) {
        const char *table = sheet_text(&run->log, row, "table").data;
        run->is_done &= is_current(job, run, row);
        if (summaries_have_status(run, row, "done"))
            run->is_done &= access(job_table_path(job, run, table), F_OK) == 0;
        if (summaries_have_status(run, row, "failed") && run->files.count > 0)
            run->failure = job_keep(job, sheet_text(&run->log, row, "message"));
    }
    if (run->is_done)
        return;
    sheet_free(&run->log);
    if (run->files.count > 0)
        run->failure = "its job was stopped or could not run; see make's output, and run it again";
}

bool summaries_have(const Run *run, Text table)
{
    for (size_t row = 0; row < run->log.row_count; row++)
        if (summaries_have_status(run, row, "done") &&
            text_equal(sheet_text(&run->log, row, "table"), table))
            return true;
    return false;
}

static const char *name_of_key(NightlyJob *job, Text cells)
{
    Buffer name = {0};
    for (Text cell; text_split(&cells, '\t', &cell);) {
        if (cell.size > 0 && name.size > 0)
            buffer_append(&name, TEXT(SUMMARIES_NAME_SEPARATOR));
        buffer_append(&name, cell);
    }
    const char *kept = job_keep(job, buffer_text(&name));
    buffer_free(&name);
    return kept;
}

const char *summaries_name(NightlyJob *job, const Sheet *sheet, size_t row, const char *columns)
{
    Buffer cells = {0};
    for (Text column, rest = text_of(columns); text_split(&rest, ' ', &column);)
        buffer_printf(&cells, "%s\t",
                      sheet_cell(sheet, row, sheet_column(sheet, column))->text.data);
    const char *name = name_of_key(job, buffer_text(&cells));
    buffer_free(&cells);
    return name;
}

Sheet summaries_read_table(NightlyJob *job, const Run *run, const char *table)
{
    if (!summaries_have(run, text_of(table)))
        return (Sheet){0};
    return run->open_tables ? summary_read(run->open_tables, table)
                            : sheet_read_file(job_table_path(job, run, table));
}

ProfileMeasure summaries_profile_measure(const char *table, const Sheet *sheet)
{
    if (strcmp(table, "heap") == 0)
        return (ProfileMeasure){"alloc_mib", "weight", 1.0 / (1 << 20)};
    if (sheet->row_count > 0 && text_is(sheet_text(sheet, 0, "unit"), "ns"))
        return (ProfileMeasure){"profile_ms", "self", 1e-6};
    return (ProfileMeasure){"profile_count", "self", 1};
}

static void add_profile_sum(NightlyJob *job, Run *run, const char *table, const Sheet *sheet)
{
    ProfileMeasure measure = summaries_profile_measure(table, sheet);
    double sum = 0;
    for (size_t row = 0; row < sheet->row_count; row++)
        sum += sheet_required_number(sheet, row, measure.column);
    ARRAY_PUSH(&run->figures,
               (Figure){table, job_keep(job, TEXT(SUMMARIES_PROFILE)),
                        job_keep(job, text_of(measure.name)), rounding_value(sum * measure.scale)});
}

// A hang has a row of its own, so no column counts them.
static void add_hang_counts(NightlyJob *job, Run *run, const char *table, const Sheet *hangs)
{
    const char *measure = job_keep(job, TEXT("count"));
    Intern names = {0};
    Samples rows = {0};
    for (size_t row = 0; row < hangs->row_count; row++) {
        uint32_t name = intern_add(&names, sheet_text(hangs, row, "process"));
        ++*ARRAY_AT(&rows, name);
    }
    for (uint32_t i = 0; i < rows.count; i++)
        ARRAY_PUSH(&run->figures,
                   (Figure){table, job_keep(job, intern_text(&names, i)), measure, rows.items[i]});
    intern_free(&names);
    free(rows.items);
}

static void add_figures(NightlyJob *job, Run *run, const char *table, const Sheet *sheet)
{
    TableLayout layout = layout_of_summary(sheet, summary_named(text_of(table)));
    RunSet set = {.layout = &layout};
    runset_add_run(&set, SIDE_NEW, sheet);
    for (uint32_t key = 0; key < intern_count(&set.keys); key++) {
        Figure figure = {.table = table, .name = name_of_key(job, intern_text(&set.keys, key))};
        for (uint32_t measure = 0; measure < intern_count(&layout.measures); measure++) {
            figure.measure = job_keep(job, intern_text(&layout.measures, measure));
            figure.value = runset_median(&runset_values(&set, key, measure)->sides[SIDE_NEW]);
            if (!isnan(figure.value))
                ARRAY_PUSH(&run->figures, figure);
        }
    }
    runset_free(&set);
    layout_free(&layout);
}

static void keep_only_benchmark(NightlyJob *job, Run *run)
{
    const char *table = job_keep(job, TEXT("benchmark"));
    size_t kept = 0;
    for (size_t i = 0; i < run->figures.count; i++)
        if (run->figures.items[i].table == table)
            run->figures.items[kept++] = run->figures.items[i];
    run->figures.count = kept;
    run->tables.count = 0;
    if (kept > 0)
        ARRAY_PUSH(&run->tables, table);
}

static void read_recording(NightlyJob *job, Run *run)
{
    Sheet meta = summaries_read_table(job, run, "meta");
    double bounds[2] = {NAN, NAN};
    for (size_t row = 0; row < meta.row_count; row++) {
        Text name = sheet_text(&meta, row, "name");
        if (text_lists("trace_start trace_end", name))
            bounds[text_is(name, "trace_end")] = sheet_number(&meta, row, "text");
    }
    run->seconds = fmax(0, (bounds[1] - bounds[0]) / 1e9);
    Sheet loss = summaries_read_table(job, run, "loss");
    for (size_t row = 0; row < loss.row_count; row++)
        *(text_is(sheet_text(&loss, row, "name"), "file_cut") ? &run->is_cut : &run->has_loss) =
            true;
    sheet_free(&meta);
    sheet_free(&loss);
}

void summaries_read_figures(NightlyJob *job, Run *run, bool only_kept)
{
    keep_only_benchmark(job, run);
    if (!only_kept)
        read_recording(job, run);
    FOR_SUMMARIES (summary) {
        Text name = text_of(summary->name);
        if (!(only_kept ? summary->kept : summary->title) || !summaries_have(run, name))
            continue;
        const char *table = job_keep(job, name);
        Sheet sheet = summaries_read_table(job, run, table);
        if (!text_is(name, "heap")) // a whole stack is no name for a figure
            add_figures(job, run, table, &sheet);
        if (text_lists("heavy heap", name))
            add_profile_sum(job, run, table, &sheet);
        if (text_is(name, "hangs"))
            add_hang_counts(job, run, table, &sheet);
        sheet_free(&sheet);
        ARRAY_PUSH(&run->tables, table);
    }
}

Text summaries_first_cell(const char *name)
{
    return text_head(text_of(name), text_find(text_of(name), SUMMARIES_NAME_SEPARATOR));
}

Text summaries_last_cell(const char *name)
{
    for (const char *next; (next = strstr(name, SUMMARIES_NAME_SEPARATOR));)
        name = next + strlen(SUMMARIES_NAME_SEPARATOR);
    return text_of(name);
}

bool summaries_have_any(const Run *run, bool is_benchmark)
{
    for (size_t i = 0; i < run->tables.count; i++)
        if ((strcmp(run->tables.items[i], "benchmark") == 0) == is_benchmark)
            return true;
    return false;
}

bool summaries_row_matches(Text glob, const char *table, const char *name)
{
    return summaries_name_matches(glob, name) ||
           (strcmp(table, "slices") == 0 && choice_matches(glob, summaries_last_cell(name)));
}

bool summaries_name_matches(Text glob, const char *name)
{
    return choice_matches(glob, summaries_first_cell(name)) || choice_matches(glob, text_of(name));
}
