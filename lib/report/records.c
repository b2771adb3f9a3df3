// The sections on the recordings themselves: what they lost or lack, and all their tables.
#include "report/exhibit.h"
#include "report/sections.h"

static bool has_status(const Run *run, size_t row, const char *status)
{
    return text_is(sheet_text(&run->log, row, "status"), status);
}

size_t sections_count_losses(Page *page, const Scenario *scenario)
{
    size_t count = 0;
    for (const Run *run = scenario->runs.first; run < scenario->runs.end; run++) {
        Exhibit loss = exhibit_read(page, run, "loss");
        count += loss.sheet.row_count > 0;
        exhibit_free(&loss);
    }
    return count;
}

void section_loss(Page *page, const Scenario *scenario)
{
    static const Column columns[] = {
        {"name", "Loss", COLUMN_TEXT, 0},
        {"cpu", "CPU", COLUMN_NUMBER, 0},
        {"value", "Count", COLUMN_NUMBER, 0},
        {"affects", "Affects", COLUMN_TEXT, 0},
        {0},
    };
    page_open_section(page, "loss", "Data loss");
    size_t empty_size = page->out->size;
    for (const Run *run = scenario->runs.first; run < scenario->runs.end; run++) {
        // The other filters only repeat the reader's warnings.
        Names messages = exhibit_warnings(page->night, run, "input rails");
        for (size_t i = 0; i < messages.count; i++) {
            html_markup(page->out, "<p class=\"evidence\">");
            html_element(page->out, "b", run->name);
            html_markup(page->out, " ");
            html_cell(page->out, text_of(messages.items[i]));
            html_markup(page->out, "</p>\n");
        }
        free(messages.items);
        Exhibit loss = exhibit_read(page, run, "loss");
        exhibit_table(page, &loss, 10, columns, "What the trace says it lost.");
        exhibit_free(&loss);
    }
    if (page->out->size == empty_size)
        html_markup(page->out, "<p>No run reports any.</p>\n");
    page_close_section(page);
}

static void add_links(Page *page, const Run *run)
{
    Night *night = page->night;
    html_element(page->out, "dt", run->name);
    html_markup(page->out, "<dd>");
    for (size_t row = 0; row < run->log.row_count; row++) {
        const char *table = sheet_text(&run->log, row, "table").data;
        if (!has_status(run, row, "done"))
            continue;
        html_link(page->out, night_format(night, "%s.%s", night_run_stem(night, run), table),
                  ".tsv", table);
        html_markup(page->out, " ");
    }
    html_markup(page->out, run->failure ? "could not be summarised</dd>\n" : "</dd>\n");
}

// Why each table that the first run lacks was not made.
static void add_skipped(Page *page, const Run *run)
{
    for (size_t row = 0; row < run->log.row_count; row++)
        if (has_status(run, row, "skipped")) {
            html_element(
                page->out, "dt",
                night_format(page->night, "no %s", sheet_text(&run->log, row, "table").data));
            html_markup(page->out, "<dd>");
            html_cell(page->out, sheet_text(&run->log, row, "message"));
            html_markup(page->out, "</dd>\n");
        }
}

void section_files(Page *page, const Scenario *scenario)
{
    buffer_printf(page->out,
                  "<details class=\"files\"%s><summary>Every run's tables, and what was not "
                  "recorded</summary>\n<dl>\n",
                  scenario->runs.first->tables.count == 0 ? " open" : "");
    for (const Run *run = scenario->runs.first; run < scenario->runs.end; run++)
        add_links(page, run);
    add_skipped(page, scenario->runs.first);
    html_markup(page->out, "</dl></details>\n");
}
