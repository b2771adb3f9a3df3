#include "nightly/summaries.h"

#include <unistd.h>

#include "table/choice.h"

static bool has_status(const Sheet *log, size_t row, const char *status)
{
    return text_is(sheet_text(log, row, "status"), status);
}

// The worst frames are those of the process, so its name is part of what was asked for.
static bool is_current(const Night *night, const Run *run, size_t row)
{
    const char *process = night->options.process;
    Text message = sheet_text(&run->log, row, "message");
    if (run->files.count > 0 && has_status(&run->log, row, "tag"))
        return text_is(message, run->tag);
    if (run->files.count > 0 && has_status(&run->log, row, "process"))
        return text_equal(message, text_trim(text_of(process ? process : "")));
    return true;
}

void summaries_read_log(Night *night, Run *run)
{
    run->log = sheet_read_if_there(night_table_path(night, run, "log"));
    run->is_done = run->log.row_count > 0;
    for (size_t row = 0; row < run->log.row_count; row++) {
        const char *table = sheet_text(&run->log, row, "table").data;
        run->is_done &= is_current(night, run, row);
        if (has_status(&run->log, row, "done"))
            run->is_done &= access(night_table_path(night, run, table), F_OK) == 0;
        if (has_status(&run->log, row, "failed") && run->files.count > 0)
            run->failure = night_keep(night, sheet_text(&run->log, row, "message"));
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
        if (has_status(&run->log, row, "done") &&
            text_equal(sheet_text(&run->log, row, "table"), table))
            return true;
    return false;
}

static const char *name_of_key(Night *night, Text cells)
{
    Buffer name = {0};
    for (Text cell; text_split(&cells, '\t', &cell);) {
        if (cell.size > 0 && name.size > 0)
            buffer_append(&name, TEXT(SUMMARIES_NAME_JOINT));
        buffer_append(&name, cell);
    }
    const char *kept = night_keep(night, buffer_text(&name));
    buffer_free(&name);
    return kept;
}

static void add_figures(Night *night, Run *run, const char *table, const Sheet *sheet)
{
    Layout layout = layout_of_summary(sheet, summary_named(text_of(table)));
    Pool pool = {.layout = &layout};
    pool_add_run(&pool, SIDE_NEW, sheet);
    for (uint32_t key = 0; key < intern_count(&pool.keys); key++) {
        Figure figure = {.table = table, .name = name_of_key(night, intern_text(&pool.keys, key))};
        for (uint32_t measure = 0; measure < intern_count(&layout.measures); measure++) {
            figure.measure = night_keep(night, intern_text(&layout.measures, measure));
            figure.value = pool_median(&pool_series(&pool, key, measure)->sides[SIDE_NEW]);
            if (!isnan(figure.value))
                ARRAY_PUSH(&run->figures, figure);
        }
    }
    pool_free(&pool);
    layout_free(&layout);
}

void summaries_read_figures(Night *night, Run *run, const char *tables)
{
    run->figures.count = run->tables.count = 0;
    Text name;
    for (Text rest = TEXT(SUMMARIES_TABLES); text_split(&rest, ' ', &name);) {
        if (!text_lists(tables, name) || !summaries_have(run, name))
            continue;
        const char *table = night_keep(night, name);
        Sheet sheet = sheet_read_file(night_table_path(night, run, table));
        add_figures(night, run, table, &sheet);
        sheet_free(&sheet);
        ARRAY_PUSH(&run->tables, table);
    }
}

Text summaries_first_cell(const char *name)
{
    return text_head(text_of(name), text_find(text_of(name), SUMMARIES_NAME_JOINT));
}

bool summaries_name_matches(Text glob, const char *name)
{
    return choice_matches(glob, summaries_first_cell(name)) || choice_matches(glob, text_of(name));
}
