// The sections on the recordings themselves: what they lost or lack, and all their tables.
#include "nightly/summaries.h"
#include "report/run_table.h"
#include "report/sections.h"

size_t sections_count_losses(Page *page, const Scenario *scenario)
{
    size_t count = 0;
    for (const Run *run = scenario->runs.first; run < scenario->runs.end; run++) {
        RunTable loss = run_table_read(page, run, "loss");
        count += loss.sheet.row_count > 0;
        run_table_free(&loss);
    }
    return count;
}

void section_loss(Page *page, const Scenario *scenario)
{
    static const PageColumn columns[] = {
        {"name", "Loss", CELL_TEXT, 0},
        {"cpu", "CPU", CELL_NUMBER, 0},
        {"value", "Count", CELL_NUMBER, 0},
        {"affects", "Affects", CELL_TEXT, 0},
        {0},
    };
    page_open_section(page, "loss", "Data loss");
    size_t empty_size = page->out->size;
    size_t examined = 0;
    for (const Run *run = scenario->runs.first; run < scenario->runs.end; run++) {
        if (run->failure)
            HTML(page->out,
                 "<p class=\"evidence\"><b>{raw}</b> could not be read, so what it lost is "
                 "unknown.</p>\n",
                 run->name);
        examined += summaries_have(run, TEXT("meta"));
        // The other filters only repeat the reader's warnings.
        Strings messages = run_table_warnings(page->job, run, "input rails");
        for (size_t i = 0; i < messages.count; i++)
            HTML(page->out, "<p class=\"evidence\"><b>{raw}</b> {cell}</p>\n", run->name,
                 messages.items[i]);
        free(messages.items);
        RunTable loss = run_table_read(page, run, "loss");
        run_table_show(page, &loss, 10, columns, "What the trace says it lost.");
        run_table_free(&loss);
    }
    if (page->out->size == empty_size)
        html_markup(page->out, examined > 0 ? "<p>No run reports any.</p>\n"
                                            : "<p>Unknown: these files do not say.</p>\n");
    page_close_section(page);
}

static void add_links(Page *page, const Run *run)
{
    NightlyJob *job = page->job;
    HTML(page->out, "<dt>{raw}</dt><dd>", run->name);
    for (size_t row = 0; row < run->log.row_count; row++) {
        const char *table = sheet_text(&run->log, row, "table").data;
        if (!summaries_have_status(run, row, "done"))
            continue;
        html_link(page->out, job_format(job, "%s.%s", job_run_stem(job, run), table), ".tsv",
                  table);
        html_markup(page->out, " ");
    }
    html_markup(page->out, run->failure ? "could not be summarised</dd>\n" : "</dd>\n");
}

// Why each table that the first run lacks was not made.
static void add_skipped(Page *page, const Run *run)
{
    for (size_t row = 0; row < run->log.row_count; row++)
        if (summaries_have_status(run, row, "skipped"))
            HTML(page->out, "<dt>{raw}</dt><dd>{cell}</dd>\n",
                 job_format(page->job, "no %s", sheet_text(&run->log, row, "table").data),
                 sheet_text(&run->log, row, "message").data);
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
