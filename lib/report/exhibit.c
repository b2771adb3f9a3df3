#include "report/exhibit.h"

#include "nightly/summaries.h"

typedef struct {
    const Run *run;
    double value;
} Candidate;

static int least_first(const void *left, const void *right)
{
    const Candidate *a = left;
    const Candidate *b = right;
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

const Run *exhibit_choose_run(const Scenario *scenario, const char *table, const char *name,
                              const char *measure, double rank)
{
    ARRAY(Candidate) candidates = {0};
    for (const Run *run = scenario->runs.first; run < scenario->runs.end; run++)
        if (!run->failure && summaries_have(run, text_of(table)))
            ARRAY_PUSH(&candidates, (Candidate){run, sum_of(run, table, name, measure)});
    if (candidates.count == 0)
        return NULL;
    ARRAY_SORT(&candidates, least_first);
    const Run *run = candidates.items[lround(rank * (double)(candidates.count - 1))].run;
    free(candidates.items);
    return run;
}

Exhibit exhibit_read(Page *page, const Run *run, const char *table)
{
    Exhibit exhibit = {.run = run, .table = table};
    if (run && summaries_have(run, text_of(table)))
        exhibit.sheet = sheet_read_file(night_table_path(page->night, run, table));
    return exhibit;
}

void exhibit_source(Page *page, const Exhibit *exhibit, const char *caption)
{
    Night *night = page->night;
    page_source(page, night_format(night, "%s Run %s:", caption, exhibit->run->name),
                night_format(night, "%s.%s", night_run_stem(night, exhibit->run), exhibit->table));
}

void exhibit_table(Page *page, const Exhibit *exhibit, size_t most, const Column *columns,
                   const char *caption)
{
    size_t count = exhibit->sheet.row_count;
    if (count == 0)
        return;
    Choice rows = choice_all(&exhibit->sheet);
    page_table(page, &exhibit->sheet, &rows, most, columns);
    if (count > most)
        caption = night_format(page->night, "%s The first %zu of %zu rows.", caption, most, count);
    exhibit_source(page, exhibit, caption);
    free(rows.items);
}

void exhibit_plot(Page *page, const Exhibit *exhibit, void (*plot)(Buffer *, const Sheet *),
                  const char *caption)
{
    if (exhibit->sheet.row_count == 0)
        return;
    Buffer script = {0};
    plot(&script, &exhibit->sheet);
    page_plot(page, &script, caption);
    exhibit_source(page, exhibit, caption);
}

void exhibit_keep_filled(Exhibit *exhibit, const char *column)
{
    Choice rows = choice_all(&exhibit->sheet);
    choice_where_matches(&rows, &exhibit->sheet, column, TEXT("?*"));
    choice_keep(&rows, &exhibit->sheet);
}

Names exhibit_warnings(Night *night, const Run *run, const char *tables)
{
    Names messages = {0};
    for (size_t row = 0; row < run->log.row_count; row++) {
        Text message = sheet_text(&run->log, row, "message");
        message = text_from(message, text_find(message, "warning: "));
        if (text_lists(tables, sheet_text(&run->log, row, "table")) &&
            text_skip(&message, "warning: "))
            night_list(&messages, night_keep(night, message));
    }
    return messages;
}

void exhibit_free(Exhibit *exhibit)
{
    sheet_free(&exhibit->sheet);
}
