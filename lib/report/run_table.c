#include "report/run_table.h"

#include "nightly/summaries.h"

typedef struct {
    const Run *run;
    double value;
} RankedRun;

static int least_first(const void *left, const void *right)
{
    const RankedRun *a = left;
    const RankedRun *b = right;
    return a->value != b->value ? COMPARE(a->value, b->value) : COMPARE(b->run, a->run);
}

static double sum_of(const Run *run, const char *table, const char *name, const char *measure)
{
    double sum = 0;
    for (size_t i = 0; i < run->figures.count; i++) {
        const Figure *figure = &run->figures.items[i];
        if (strcmp(figure->table, table) == 0 && strcmp(figure->measure, measure) == 0 &&
            summaries_name_matches(text_of(name), figure->name))
            sum += figure->value;
    }
    return sum;
}

const Run *run_table_choose_run(Runs runs, const char *table, const char *name, const char *measure,
                                double rank)
{
    ARRAY(RankedRun) candidates = {0};
    for (const Run *run = runs.first; run < runs.end; run++)
        if (!run->failure && summaries_have(run, text_of(table)))
            ARRAY_PUSH(&candidates, (RankedRun){run, sum_of(run, table, name, measure)});
    if (candidates.count == 0)
        return NULL;
    ARRAY_SORT(&candidates, least_first);
    const Run *run = candidates.items[lround(rank * (double)(candidates.count - 1))].run;
    free(candidates.items);
    return run;
}

RunTable run_table_read(Page *page, const Run *run, const char *table)
{
    RunTable summary = {.run = run, .table = table};
    if (run && summaries_have(run, text_of(table)))
        summary.sheet = sheet_read_file(job_table_path(page->job, run, table));
    return summary;
}

void run_table_source(Page *page, const RunTable *summary, const char *caption)
{
    NightlyJob *job = page->job;
    page_source(page, job_format(job, "%s Run %s:", caption, summary->run->name),
                job_format(job, "%s.%s", job_run_stem(job, summary->run), summary->table));
}

void run_table_show(Page *page, const RunTable *summary, size_t most, const PageColumn *columns,
                    const char *caption)
{
    size_t count = summary->sheet.row_count;
    if (count == 0)
        return;
    page_table(page, &summary->sheet, most, columns);
    if (count > most)
        caption = job_format(page->job, "%s The first %zu of %zu rows.", caption, most, count);
    run_table_source(page, summary, caption);
}

void run_table_plot(Page *page, const RunTable *summary, Plot plot, const char *caption)
{
    if (summary->sheet.row_count == 0)
        return;
    plot.sheet = &summary->sheet;
    page_plot(page, &plot, caption);
    run_table_source(page, summary, caption);
}

void run_table_keep_filled(RunTable *summary, const char *column)
{
    choice_keep_matching(&summary->sheet, column, TEXT("?*"));
}

Strings run_table_warnings(NightlyJob *job, const Run *run, const char *tables)
{
    Strings messages = {0};
    for (size_t row = 0; row < run->log.row_count; row++) {
        Text message = sheet_text(&run->log, row, "message");
        message = text_from(message, text_find(message, "warning: "));
        if (text_lists(tables, sheet_text(&run->log, row, "table")) &&
            text_skip(&message, "warning: "))
            strings_add(&messages, job_keep(job, message));
    }
    return messages;
}

void run_table_add_warnings(Page *page, const Run *run, const char *table)
{
    Strings messages = run_table_warnings(page->job, run, table);
    for (size_t i = 0; i < messages.count; i++)
        HTML(page->out, "<p class=\"warning\">Note: {cell}</p>\n", messages.items[i]);
    free(messages.items);
}

void run_table_free(RunTable *summary)
{
    sheet_free(&summary->sheet);
}
