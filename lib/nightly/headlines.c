#include "nightly/headlines.h"

#include "nightly/app.h"
#include "nightly/summaries.h"
#include "table/choice.h"

typedef struct {
    Text table, measure, name;
} HeadlineItem;

const char *headlines_app(NightlyJob *job, const char *scenario)
{
    const char *app = job->options.process ? job->options.process : app_guess(job, scenario).app;
    return app ? app : "*";
}

bool headlines_is_of_app(const char *name, const char *app)
{
    // The process "com.example.feed:player" is launched as the package "com.example.feed".
    Text first = summaries_first_cell(name);
    bool is_launch = first.size < strlen(name);
    Text glob = text_of(app);
    return choice_matches(is_launch ? text_head(glob, text_find(glob, ":")) : glob, first);
}

bool headlines_need(const NightlyJob *job, const Summary *summary)
{
    const char *typed = job->options.headlines;
    return summary->headlines || (summary->title && typed && strstr(typed, summary->name)) ||
           (job->options.slices.count > 0 && strcmp(summary->name, "slices") == 0);
}

// Whether the row is one that counts, in a table that has a row for every process or metric.
static bool is_main_row(const NightlyJob *job, const Figure *figure, const char *app)
{
    Text table = text_of(figure->table);
    Text kind = summaries_last_cell(figure->name);
    bool is_of_app = choice_matches(text_of(app), summaries_first_cell(figure->name));
    if (text_is(table, "start")) // a guess must not hide a launch
        return !job->options.process || headlines_is_of_app(figure->name, app);
    if (text_is(table, "memory")) // Instruments records the footprint of the app alone
        return is_of_app && (text_is(kind, "footprint") ||
                             (strcmp(app, "*") != 0 && text_lists("rss anon java_heap", kind)));
    if (text_is(table, "benchmark")) // more frames are neither better nor worse
        return !text_lists("frameCount gfxFrameTotalCount", kind);
    return is_of_app || !text_lists("frames hangs", table);
}

bool headlines_include(const NightlyJob *job, const Figure *figure, const char *app)
{
    const char *headlines = summary_named(text_of(figure->table))->headlines;
    Text measure = text_of(figure->measure);
    // A profile grows with the length of its recording, so it fails no nightly job unasked.
    return (headlines && text_lists(headlines, measure) && is_main_row(job, figure, app)) ||
           (job->options.is_tracecmp && text_lists(SUMMARIES_PROFILE_MEASURES, measure)) ||
           headlines_name(job, figure);
}

bool headlines_slice_names(const NightlyJob *job, const char *slice, const Figure *figure)
{
    const char *process = job->options.process;
    return strcmp(figure->table, "slices") == 0 && strcmp(figure->measure, "p50_ms") == 0 &&
           summary_names_slice(slice, summaries_last_cell(figure->name)) &&
           (!process || choice_matches(text_of(process), summaries_first_cell(figure->name)));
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
           summaries_row_matches(parts.name, figure->table, figure->name);
}

bool headlines_name(const NightlyJob *job, const Figure *figure)
{
    for (size_t i = 0; i < job->options.slices.count; i++)
        if (headlines_slice_names(job, job->options.slices.items[i], figure))
            return true;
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
