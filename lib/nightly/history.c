#include "nightly/history.h"

#include <unistd.h>

#include "nightly/headlines.h"
#include "nightly/summaries.h"
#include "tsv/escape.h"
#include "tsv/number.h"
#include "tsv/writer.h"

#define HISTORY_COLUMNS "build scenario run table name measure value"
enum { BUILD, SCENARIO, RUN, TABLE, NAME, MEASURE, VALUE, HISTORY_WIDTH };

static bool is_kept(const NightlyJob *job, const Figure *figure)
{
    const char *kept = summary_named(text_of(figure->table))->kept;
    return (kept && text_lists(kept, text_of(figure->measure))) || headlines_name(job, figure);
}

static const char *keep_raw(NightlyJob *job, Text cell, Buffer *raw)
{
    raw->size = 0;
    tsv_unescape(raw, cell);
    return job_keep(job, buffer_text(raw));
}

static void read_row(NightlyJob *job, TsvReader *table, const int *columns, Buffer *raw)
{
    const char *names[TABLE];
    for (int i = BUILD; i < TABLE; i++) {
        names[i] = keep_raw(job, tsv_cell(table, columns[i]), raw);
        if (!*names[i])
            tsv_fail(table, "this row lacks its build, scenario or run; correct or remove it");
    }
    Run *run = job_run(job, names[BUILD], names[RUN], names[SCENARIO]);
    Figure figure = {job_keep(job, tsv_trimmed(table, columns[TABLE])),
                     job_keep(job, tsv_trimmed(table, columns[NAME])),
                     job_keep(job, tsv_trimmed(table, columns[MEASURE])),
                     tsv_number(table, columns[VALUE])};
    if (isnan(figure.value))
        return;
    ARRAY_PUSH(&run->figures, figure);
    strings_add(&run->tables, figure.table);
}

static void read_stored(NightlyJob *job, const char *path)
{
    TsvReader *table = tsv_open_file(path);
    int columns[HISTORY_WIDTH] = {0};
    Text name;
    Text rest = TEXT(HISTORY_COLUMNS);
    for (int *column = columns; text_split(&rest, ' ', &name); column++)
        *column = tsv_require(table, job_keep(job, name),
                              "restore the file, or move it away to start a new history");
    Buffer raw = {0};
    while (tsv_next(table))
        read_row(job, table, columns, &raw);
    buffer_free(&raw);
    tsv_close(table);
}

static void read_summaries(NightlyJob *job, Run *run)
{
    bool is_compared = run->build == job->newest || run->build == job->baseline;
    if (run->files.count == 0 && !is_compared)
        return;
    summaries_read_log(job, run);
    if (run->is_done && !run->failure)
        summaries_read_figures(job, run, !is_compared && !job->options.headlines);
    if (!is_compared)
        sheet_free(&run->log);
}

void history_load(NightlyJob *job)
{
    const char *path = job_path(job, "history.tsv");
    if (access(path, F_OK) == 0)
        read_stored(job, path);
    job_sort(job);
    job_choose_builds(job);
    for (size_t i = 0; i < job->runs.count; i++)
        read_summaries(job, &job->runs.items[i]);
}

static void write_row(const Run *run, const Figure *figure)
{
    tsv_put_string(run->build);
    tsv_put_string(run->scenario);
    tsv_put_string(run->name);
    tsv_put_cell(text_of(figure->table));
    tsv_put_cell(text_of(figure->name));
    tsv_put_cell(text_of(figure->measure));
    tsv_put_double(figure->value);
    tsv_end_row();
}

void history_write(const NightlyJob *job)
{
    tsv_write_header(HISTORY_COLUMNS);
    for (const Run *run = job->runs.items; run < job->runs.items + job->runs.count; run++) {
        bool is_stored = !run->is_done || run->failure; // what was stored is never thinned out
        size_t written = 0;
        for (size_t i = 0; i < run->figures.count; i++)
            if (is_stored || is_kept(job, &run->figures.items[i])) {
                write_row(run, &run->figures.items[i]);
                written++;
            }
        // A profile has no such figures, but must still be found when its export is gone.
        if (written == 0 && !run->failure)
            write_row(run, &(Figure){"", "", "", NAN});
    }
}
