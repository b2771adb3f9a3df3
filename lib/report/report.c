#include "report/report.h"

#include "base/input.h"
#include "base/version.h"
#include "nightly/headlines.h"
#include "report/run_table.h"
#include "report/sections.h"

static Scenarios find_scenarios(NightlyJob *job)
{
    Scenarios scenarios = {0};
    Runs build = job_build(job, job->newest);
    while (build.first < build.end) {
        const char *name = build.first->scenario;
        Runs runs = job_scenario(build, name);
        ARRAY_PUSH(&scenarios,
                   (Scenario){name, runs, job_side(job, SIDE_OLD, name), headlines_app(job, name)});
        build.first = runs.end;
    }
    return scenarios;
}

static void add_head(Page *page, const char *style_path)
{
    html_markup(page->out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                           "<meta name=\"viewport\" content=\"width=device-width\">\n"
                           "<meta http-equiv=\"Content-Security-Policy\" "
                           "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    HTML(page->out, "<title>{raw}</title>\n<style>\n",
         job_format(page->job, "%s (%s)", outcome_title(page->job, page->outcome),
                    page->job->newest));
    if (style_path)
        input_append_file(page->out, style_path);
    html_markup(page->out, "</style>\n");
}

static void add_items(Page *page, const Strings *sentences)
{
    for (size_t i = 0; i < sentences->count; i++)
        HTML(page->out, "<li>{raw}</li>", sentences->items[i]);
}

static bool names_scenario(const Sheet *sheet, const Choice *rows, const Scenario *scenario)
{
    for (size_t i = 0; i < rows->count; i++)
        if (choice_is(sheet_text(sheet, rows->items[i], "scenario"), scenario->name))
            return true;
    return false;
}

static void add_navigation(Page *page)
{
    const Scenarios *scenarios = &page->scenarios;
    const Outcome *outcome = page->outcome;
    html_markup(page->out, "<nav>");
    for (size_t i = 0; i < scenarios->count; i++) {
        const Scenario *scenario = &scenarios->items[i];
        bool has_failed = names_scenario(&outcome->compare, &outcome->worse, scenario) ||
                          names_scenario(&outcome->check, &outcome->broken, scenario);
        buffer_printf(page->out, "<a href=\"#scenario-%zu\"%s>", i + 1,
                      has_failed ? " class=\"bad\"" : "");
        HTML(page->out, "{raw}</a> ", scenario->name);
    }
    html_markup(page->out, "</nav>\n");
}

static void add_verdict(Page *page)
{
    const Scenarios *scenarios = &page->scenarios;
    NightlyJob *job = page->job;
    const Outcome *outcome = page->outcome;
    buffer_printf(page->out, "<header class=\"verdict %s\">\n<p>Build ",
                  outcome_status(outcome) != STATUS_DONE ? "bad"
                  : outcome_has_passed(outcome)          ? "good"
                                                         : "plain");
    HTML(page->out, "<b>{raw}</b>", job->newest);
    if (job->baseline)
        HTML(page->out, " against <b>{raw}</b>", job->baseline);
    HTML(page->out, "</p>\n<h1>{raw}</h1>\n", outcome_title(job, outcome));
    section_lead(page);
    html_markup(page->out, "<ul>");
    add_items(page, &outcome->faults);
    add_items(page, &outcome->notes);
    for (size_t i = 0; i < scenarios->count; i++) {
        size_t losses = sections_count_losses(page, &scenarios->items[i]);
        if (losses > 0)
            HTML(page->out, "<li>{raw}</li>",
                 job_format(job, "%s lost data in %s, so its figures may be off",
                            scenarios->items[i].name, job_count(job, losses, "run")));
    }
    html_markup(page->out, "</ul>\n");
    add_navigation(page);
    html_markup(page->out, "</header>\n");
}

// Such as "6 runs · com.example.feed · Pixel 8".
static void add_subtitle(Page *page, const Scenario *scenario)
{
    size_t count = (size_t)(scenario->runs.end - scenario->runs.first);
    buffer_printf(page->out, "<p class=\"setting\">%s", job_count(page->job, count, "run"));
    if (*scenario->app && strcmp(scenario->app, "*") != 0)
        HTML(page->out, " · {cell}", scenario->app);
    RunTable meta = run_table_read(page, scenario->runs.first, "meta");
    for (size_t row = 0; row < meta.sheet.row_count; row++)
        if (text_lists("device build", sheet_text(&meta.sheet, row, "name")))
            HTML(page->out, " · {cell}", sheet_text(&meta.sheet, row, "text").data);
    html_markup(page->out, "</p>\n");
    run_table_free(&meta);
}

static void add_scenario(Page *page, const Scenario *scenario, size_t number)
{
    buffer_printf(page->out, "<article id=\"scenario-%zu\">\n", number);
    HTML(page->out, "<h2>{raw}</h2>", scenario->name);
    add_subtitle(page, scenario);
    section_trends(page, scenario);
    section_other_changes(page, scenario);
    section_startup(page, scenario);
    sections_of_frames(page, scenario);
    section_hangs(page, scenario);
    section_memory(page, scenario);
    section_heap(page, scenario);
    section_power(page, scenario);
    section_power_impact(page, scenario);
    section_gpu(page, scenario);
    section_hot_functions(page, scenario);
    section_loss(page, scenario);
    section_files(page, scenario);
    html_markup(page->out, "</article>\n");
}

void report_append(Buffer *out, NightlyJob *job, const Outcome *outcome, const char *style_path)
{
    Scenarios scenarios = find_scenarios(job);
    Page page = {out, job, outcome, scenarios};
    add_head(&page, style_path);
    html_markup(out, "<main>\n");
    add_verdict(&page);
    section_changes(&page);
    section_budgets(&page);
    for (size_t i = 0; i < scenarios.count; i++)
        add_scenario(&page, &scenarios.items[i], i + 1);
    html_markup(out, "<footer>Made by tabtrace " TABTRACE_VERSION "</footer>\n</main>\n</html>\n");
    free(scenarios.items);
}
