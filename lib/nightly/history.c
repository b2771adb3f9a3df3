#include "nightly/history.h"

#include <unistd.h>

#include "base/file.h"
#include "base/input.h"
#include "nightly/benchmark.h"
#include "nightly/builds.h"
#include "nightly/headlines.h"
#include "nightly/summaries.h"
#include "tsv/escape.h"
#include "tsv/number.h"
#include "tsv/writer.h"

#define HISTORY_COLUMNS "build scenario run table name measure value"
enum { BUILD, SCENARIO, RUN, TABLE, NAME, MEASURE, VALUE, HISTORY_WIDTH };

// Hundreds of processes take memory, so only that of the ones that draw or launch is kept.
static bool is_memory_of_app(const NightlyJob *job, const Run *run, const Figure *memory)
{
    const char *app = job->options.process ? job->options.process : "*";
    for (size_t i = 0; i < run->figures.count && !job->options.process; i++) {
        const Figure *figure = &run->figures.items[i];
        if (text_lists("frames start", text_of(figure->table)) &&
            text_equal(summaries_first_cell(figure->name), summaries_first_cell(memory->name)))
            return true;
    }
    return headlines_include(job, memory, app);
}

static bool is_kept(const NightlyJob *job, const Run *run, const Figure *figure)
{
    const char *kept = summary_named(text_of(figure->table))->kept;
    return (kept && text_lists(kept, text_of(figure->measure)) &&
            (strcmp(figure->table, "memory") != 0 || is_memory_of_app(job, run, figure))) ||
           headlines_name(job, figure);
}

static const char *keep_raw(NightlyJob *job, Text cell, Buffer *raw)
{
    raw->size = 0;
    tsv_unescape(raw, cell);
    return job_keep(job, buffer_text(raw));
}

// Returns its build.
static const char *read_row(NightlyJob *job, TsvReader *table, const int *columns, Buffer *raw)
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
    if (!isnan(figure.value))
        ARRAY_PUSH(&run->figures, figure);
    if (*figure.table)
        strings_add(&run->tables, figure.table);
    return run->build;
}

// A cut number looks like a whole one, and would be written back as such.
static void require_last_line_end(const char *path)
{
    Input *input = input_open(path);
    FileRange range;
    char last = '\n';
    if (input_file_range(input, &range) && range.size > 0)
        file_read_at(range.descriptor, range.start + range.size - 1, &last, 1);
    input_close(input);
    if (last != '\n' && last != '\r')
        fail("%s: the last line has no end, so the file may be cut short; restore it, remove that "
             "line, or end the line if it is whole",
             path);
}

// Returns its builds, in its order.
static Strings read_stored(NightlyJob *job, const char *path)
{
    require_last_line_end(path);
    TsvReader *table = tsv_open_file(path);
    int columns[HISTORY_WIDTH] = {0};
    Text name;
    Text rest = TEXT(HISTORY_COLUMNS);
    for (int *column = columns; text_split(&rest, ' ', &name); column++)
        *column = tsv_require(table, job_keep(job, name),
                              "restore the file, or move it away to start a new history");
    Buffer raw = {0};
    Strings builds = {0};
    while (tsv_next(table))
        strings_add(&builds, read_row(job, table, columns, &raw));
    buffer_free(&raw);
    tsv_close(table);
    return builds;
}

static void read_summaries(NightlyJob *job, Run *run)
{
    bool is_compared = run->build == job->newest || run->build == job->baseline;
    if (run->files.count == 0 && !is_compared)
        return;
    summaries_read_log(job, run);
    if (run->is_done && !run->failure)
        summaries_read_figures(
            job, run, !is_compared && !job->options.headlines && job->options.slices.count == 0);
    if (!is_compared)
        sheet_free(&run->log);
}

void history_load(NightlyJob *job)
{
    const char *path = job_path(job, "history.tsv");
    Strings stored = access(path, F_OK) == 0 ? read_stored(job, path) : (Strings){0};
    benchmark_read_all(job);
    builds_choose(job, &stored);
    free(stored.items);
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

static bool has_figure_of(const Run *run, const char *table)
{
    for (size_t i = 0; i < run->figures.count; i++)
        if (run->figures.items[i].table == table)
            return true;
    return false;
}

// A row without a figure tells that events were looked for, and none found. Returns how many.
static size_t write_empty_tables(const Run *run)
{
    size_t count = 0;
    for (size_t i = 0; i < run->tables.count; i++) {
        const char *table = run->tables.items[i];
        const Summary *summary = summary_named(text_of(table));
        if (summary && summary->counts_events && summary->kept && !has_figure_of(run, table)) {
            write_row(run, &(Figure){table, "", "", NAN});
            count++;
        }
    }
    return count;
}

void history_write(const NightlyJob *job)
{
    tsv_write_header(HISTORY_COLUMNS);
    for (const Run *run = job->runs.items; run < ARRAY_END(&job->runs); run++) {
        bool is_stored = !run->is_done || run->failure; // what was stored is never thinned out
        size_t written = 0;
        for (size_t i = 0; i < run->figures.count; i++)
            if (is_stored || is_kept(job, run, &run->figures.items[i])) {
                write_row(run, &run->figures.items[i]);
                written++;
            }
        written += write_empty_tables(run);
        // A profile has no such figures, but must still be found when its export is gone.
        if (written == 0 && !run->failure)
            write_row(run, &(Figure){"", "", "", NAN});
    }
}
