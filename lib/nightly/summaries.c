#include "nightly/summaries.h"

#include <unistd.h>

#include "table/choice.h"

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

void summaries_read_figures(NightlyJob *job, Run *run, bool only_kept)
{
    run->figures.count = run->tables.count = 0;
    FOR_SUMMARIES (summary) {
        Text name = text_of(summary->name);
        if (!(only_kept ? summary->kept : summary->title) || !summaries_have(run, name))
            continue;
        const char *table = job_keep(job, name);
        Sheet sheet = sheet_read_file(job_table_path(job, run, table));
        add_figures(job, run, table, &sheet);
        sheet_free(&sheet);
        ARRAY_PUSH(&run->tables, table);
    }
}

Text summaries_first_cell(const char *name)
{
    return text_head(text_of(name), text_find(text_of(name), SUMMARIES_NAME_SEPARATOR));
}

bool summaries_name_matches(Text glob, const char *name)
{
    return choice_matches(glob, summaries_first_cell(name)) || choice_matches(glob, text_of(name));
}
