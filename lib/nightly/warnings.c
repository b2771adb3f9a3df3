// Faults and notes on what could not be compared, so that the job never passes unchecked.
#include "base/near.h"
#include "nightly/headlines.h"
#include "nightly/outcome.h"

// A bad trace of an older build is only a note, or it would fail every later job.
static void check_runs(Outcome *outcome, NightlyJob *job)
{
    for (const Run *run = job->runs.items; run < job->runs.items + job->runs.count; run++) {
        bool is_compared = run->build == job->newest || run->build == job->baseline;
        if (run->failure)
            strings_add(is_compared ? &outcome->faults : &outcome->notes,
                        job_format(job, "%s/%s could not be summarised: %s", run->build, run->name,
                                   run->failure));
        else if (run->build == job->newest && run->is_done && run->tables.count == 0)
            strings_add(&outcome->notes,
                        job_format(job, "%s/%s has data for no summary", run->build, run->name));
    }
    Runs newest = job_build(job, job->newest);
    if (newest.first == newest.end)
        strings_add(&outcome->faults,
                    job_format(job,
                               "the newest build, %s, has no trace; record it, or remove "
                               "its folder",
                               job->newest));
}

static void check_process(Outcome *outcome, NightlyJob *job)
{
    const char *process = job->options.process;
    Runs runs = job_build(job, job->newest);
    Intern others = {0};
    bool is_found = false;
    for (const Run *run = runs.first; run < runs.end; run++)
        for (size_t i = 0; i < run->figures.count; i++) {
            const Figure *figure = &run->figures.items[i];
            if (!text_lists("frames start", text_of(figure->table)))
                continue;
            is_found |= headlines_is_of_app(figure->name, process);
            intern_add(&others, text_of(figure->name));
        }
    if (!is_found && intern_count(&others) > 0) {
        Buffer near = {0};
        near_names(&near, text_of(process), others.texts.items, intern_count(&others));
        strings_add(&outcome->faults,
                    job_format(job,
                               "no process '%s' has frames or launches in %s; the nearest "
                               "are %s",
                               process, job->newest, buffer_string(&near)));
        buffer_free(&near);
    }
    intern_free(&others);
}

static bool names_a_row(Text item, const Sheet *compare)
{
    for (size_t row = 0; row < compare->row_count; row++) {
        Figure figure = headlines_figure_of(compare, row);
        if (headlines_item_names(item, &figure))
            return true;
    }
    return false;
}

static void check_headlines(Outcome *outcome, NightlyJob *job)
{
    Text item;
    for (Text rest = text_of(job->options.headlines); text_split(&rest, ',', &item);)
        if (!names_a_row(item, &outcome->compare))
            strings_add(&outcome->faults,
                        job_format(job,
                                   "the headline '%.*s' matches no figure; compare.tsv "
                                   "lists the tables, names and measures",
                                   TEXT_ARGS(item)));
}

// Returns whether it has too few runs.
static bool check_scenario(Outcome *outcome, NightlyJob *job, const char *scenario)
{
    Runs runs = job_scenario(job_build(job, job->newest), scenario);
    if (runs.first == runs.end) {
        strings_add(&outcome->notes, job_format(job, "%s was recorded in %s, but not in %s",
                                                scenario, job->baseline, job->newest));
        return false;
    }
    bool has_too_few = false;
    const Sheet *compare = &outcome->compare;
    for (size_t i = 0; i < outcome->headlines.count; i++) {
        size_t row = outcome->headlines.items[i];
        Text verdict = sheet_text(compare, row, "verdict");
        if (!choice_is(sheet_text(compare, row, "scenario"), scenario))
            continue;
        has_too_few |= text_is(verdict, "too-few");
        if (text_is(verdict, "removed"))
            strings_add(&outcome->notes,
                        job_format(job, "%s lacks measures of %s that the baseline has", scenario,
                                   sheet_text(compare, row, "name").data));
    }
    return has_too_few;
}

static void check_scenarios(Outcome *outcome, NightlyJob *job)
{
    Strings scenarios = job_scenarios(job);
    Buffer too_few = {0};
    for (size_t i = 0; i < scenarios.count; i++)
        if (check_scenario(outcome, job, scenarios.items[i]))
            buffer_append_listed(&too_few, text_of(scenarios.items[i]));
    if (too_few.size > 0)
        strings_add(&outcome->notes,
                    job_format(job,
                               "too few runs to tell a change from noise in %s; record at least "
                               "%zu of each build",
                               buffer_string(&too_few),
                               change_runs_needed(&job->options.criteria)));
    buffer_free(&too_few);
    free(scenarios.items);
}

void outcome_add_warnings(Outcome *outcome, NightlyJob *job)
{
    check_runs(outcome, job);
    if (job->options.process)
        check_process(outcome, job);
    if (job->options.headlines)
        check_headlines(outcome, job);
    check_scenarios(outcome, job);
    if (job->baseline && outcome->headlines.count == 0)
        strings_add(&outcome->notes, "only power, frames and launches fail the job by default; "
                                     "name other measures with HEADLINES");
}
