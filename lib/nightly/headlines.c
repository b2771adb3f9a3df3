#include "nightly/headlines.h"

#include "nightly/summaries.h"
#include "table/choice.h"

typedef struct {
    Text table, measure, name;
} HeadlineItem;

const char *headlines_app(NightlyJob *job, const char *scenario)
{
    if (job->options.process)
        return job->options.process;
    Runs runs = job_scenario(job_build(job, job->newest), scenario);
    if (runs.first == runs.end)
        runs = job_scenario(job_build(job, job->baseline), scenario);
    const char *table = job_keep(job, TEXT("frames"));
    Intern processes = {0};
    Samples counts = {0};
    const char *app = "*";
    double most = 0;
    for (const Run *run = runs.first; run < runs.end; run++)
        for (size_t i = 0; i < run->figures.count; i++) {
            const Figure *figure = &run->figures.items[i];
            if (figure->table != table || strcmp(figure->measure, "frames") != 0)
                continue;
            uint32_t process = intern_add(&processes, text_of(figure->name));
            double *count = ARRAY_AT(&counts, process);
            *count += figure->value;
            if (*count > most) {
                most = *count;
                app = figure->name;
            }
        }
    intern_free(&processes);
    free(counts.items);
    return app;
}

bool headlines_is_of_app(const char *name, const char *app)
{
    // The process "com.example.feed:player" is launched as the package "com.example.feed".
    Text first = summaries_first_cell(name);
    bool is_launch = first.size < strlen(name);
    Text glob = text_of(app);
    return choice_matches(is_launch ? text_head(glob, text_find(glob, ":")) : glob, first);
}

bool headlines_include(const NightlyJob *job, const Figure *figure, const char *app)
{
    // The launcher often draws more frames than the app that it starts, so a guessed app does not
    // narrow the launches.
    const Summary *summary = summary_named(text_of(figure->table));
    bool is_per_app =
        summary->takes_process && (job->options.process || strcmp(figure->table, "start") != 0);
    if (summary->headlines && text_lists(summary->headlines, text_of(figure->measure)) &&
        (!is_per_app || headlines_is_of_app(figure->name, app)))
        return true;
    return headlines_name(job, figure);
}

static HeadlineItem parse_item(Text text)
{
    HeadlineItem item = {TEXT(""), TEXT(""), TEXT("*")};
    text = text_trim(text);
    text_split(&text, ':', &item.table);
    text_split(&text, ':', &item.measure);
    if (text.size > 0)
        item.name = text;
    return item;
}

bool headlines_item_names(Text item, const Figure *figure)
{
    HeadlineItem parts = parse_item(item);
    return text_is(parts.table, figure->table) && text_is(parts.measure, figure->measure) &&
           summaries_name_matches(parts.name, figure->name);
}

bool headlines_name(const NightlyJob *job, const Figure *figure)
{
    if (!job->options.headlines)
        return false;
    Text item;
    for (Text rest = text_of(job->options.headlines); text_split(&rest, ',', &item);)
        if (headlines_item_names(item, figure))
            return true;
    return false;
}

Figure headlines_figure_of(const Sheet *compare, size_t row)
{
    return (Figure){sheet_text(compare, row, "table").data, sheet_text(compare, row, "name").data,
                    sheet_text(compare, row, "measure").data, sheet_number(compare, row, "new")};
}

void headlines_check(const char *list)
{
    Text item;
    for (Text rest = text_of(list); text_split(&rest, ',', &item);) {
        HeadlineItem parts = parse_item(item);
        const Summary *summary = summary_named(parts.table);
        if (!summary || !summary->title || parts.measure.size == 0)
            fail_usage("the headline '%.*s' is not TABLE:MEASURE or TABLE:MEASURE:NAME, with one "
                       "of the tables %s",
                       TEXT_ARGS(item), summary_names(&(Buffer){0}, true));
    }
}
