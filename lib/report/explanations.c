#include "report/explanations.h"

#include "report/links.h"
#include "report/measure_unit.h"
#include "report/night_table.h"

Choice explanations_of(const Page *page, size_t compare_row)
{
    static const char *const key[] = {"scenario", "table", "name", "measure"};
    Choice rows = choice_all(page->explain);
    for (size_t i = 0; i < COUNT_OF(key); i++)
        choice_where_is(&rows, page->explain, key[i],
                        sheet_text(&page->outcome->compare, compare_row, key[i]));
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++)
        if (sheet_text(page->explain, rows.items[i], "explained").size > 0)
            rows.items[count++] = rows.items[i];
    rows.count = count;
    return rows;
}

void explanations_add_names(Page *page, const Sheet *sheet, size_t row)
{
    Text slice = sheet_text(sheet, row, "slice");
    Text cause = sheet_text(sheet, row, "cause");
    Text culprit = sheet_text(sheet, row, "culprit");
    if (slice.size > 0)
        HTML(page->out, "<b>{name}</b> ", slice.data);
    if (cause.size > 0)
        HTML(page->out, "<span class=\"badge cause\">{cell}</span> ", cause.data);
    if (culprit.size > 0)
        HTML(page->out, slice.size > 0 ? "{name} " : "<b>{name}</b> ", culprit.data);
}

static double time_of(const NightRow *row)
{
    return fmax(night_number(row, "time_ms"), night_number(row, "dur_ms"));
}

// Where the slice took longest in any run. Returns whether the table has it.
static bool link_to_slice(Page *page, const Scenario *scenario, const char *table, Text slice)
{
    NightTable night =
        strcmp(table, "launch") == 0
            ? night_table_read(page, scenario->runs, table, "package", "*")
            : night_table_read(page, scenario->runs, table, "process", scenario->app);
    night_table_sort(&night, time_of);
    const NightRow *found = NULL;
    for (size_t i = 0; i < night.rows.count && !found; i++)
        if (text_equal(night_text(&night.rows.items[i], "slice"), slice) &&
            night_number(&night.rows.items[i], "slice_ts") >= 0)
            found = &night.rows.items[i];
    if (found) {
        double ts = night_number(found, "slice_ts");
        double ms = time_of(found) / fmax(night_number(found, "count"), 1);
        links_add(page, found->table->run, &(TracePlace){ts, 2e6 * ms, ts, NAN});
    }
    night_table_free(&night);
    return found != NULL;
}

// What has no one place, such as a rail's power, links to a whole trace.
static void add_link(Page *page, size_t row)
{
    const Scenario *scenario = page_scenario(page, sheet_text(page->explain, row, "scenario"));
    Text table = sheet_text(page->explain, row, "table");
    Text slice = sheet_text(page->explain, row, "slice");
    if (!scenario || !page->job->options.trace_url)
        return;
    Text sources = slice.size == 0           ? (Text){0}
                   : text_is(table, "start") ? TEXT("launch")
                   : text_is(table, "hangs") ? TEXT("hangs")
                                             : TEXT("doframe jank");
    for (Text source; text_split(&sources, ' ', &source);)
        if (link_to_slice(page, scenario, job_keep(page->job, source), slice))
            return;
    links_add(page, scenario->runs.first, NULL);
}

void explanations_add(Page *page, size_t row)
{
    double share_pct = sheet_number(page->explain, row, "explained_pct");
    explanations_add_names(page, page->explain, row);
    html_markup(page->out, "<span class=\"amount\">");
    html_change(page->out, sheet_number(page->explain, row, "explained"),
                measure_unit(page, page->explain, row));
    if (!isnan(share_pct))
        buffer_printf(page->out, ", %.0f&nbsp;%% of the change", share_pct);
    html_markup(page->out, "</span>");
    add_link(page, row);
}
