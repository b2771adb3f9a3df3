// Faults in the input and in the options, and notes on what was guessed.
#include "base/near.h"
#include "nightly/app.h"
#include "nightly/builds.h"
#include "nightly/headlines.h"
#include "nightly/parts.h"
#include "nightly/summaries.h"
#include "nightly/unjudged.h"

// A bad trace of an older build is only a note, or it would fail every later job.
static void check_runs(Outcome *outcome, NightlyJob *job)
{
    for (const Run *run = job->runs.items; run < ARRAY_END(&job->runs); run++) {
        bool is_compared = run->build == job->newest || run->build == job->baseline;
        if (run->failure)
            strings_add(is_compared ? &outcome->faults : &outcome->notes,
                        job_format(job, "%s/%s could not be summarised: %s", run->build, run->name,
                                   run->failure));
    }
    Runs newest = job_build(job, job->newest);
    if (newest.first == newest.end)
        strings_add(&outcome->faults,
                    job_format(job,
                               "the newest build, %s, has no trace; record it, or remove "
                               "its folder",
                               job->newest));
}

// Frees the names.
static void add_no_match(Outcome *outcome, NightlyJob *job, const char *fault, const char *typed,
                         Intern *names)
{
    Buffer near = {0};
    near_names(&near, text_of(typed), names->texts.items, intern_count(names));
    strings_add(&outcome->faults, near.size > 0 ? job_format(job, "%s; the nearest are %s", fault,
                                                             buffer_string(&near))
                                                : fault);
    buffer_free(&near);
    intern_free(names);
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
    if (!is_found && intern_count(&others) > 0)
        add_no_match(outcome, job,
                     job_format(job, "no process '%s' has frames or launches in %s", process,
                                job->options.is_tracecmp ? "the new runs" : job->newest),
                     process, &others);
    intern_free(&others);
}

static bool names_a_row(const NightlyJob *job, Text item, const char *slice, const Sheet *compare)
{
    for (size_t row = 0; row < compare->row_count; row++) {
        Figure figure = headlines_figure_of(compare, row);
        if (slice ? headlines_slice_names(job, slice, &figure)
                  : headlines_item_names(item, &figure))
            return true;
    }
    return false;
}

static void check_headlines(Outcome *outcome, NightlyJob *job)
{
    Text item;
    for (Text rest = text_of(job->options.headlines); text_split(&rest, ',', &item);)
        if (!names_a_row(job, item, NULL, &outcome->compare))
            strings_add(&outcome->faults,
                        job_format(job, "the headline '%.*s' matches no figure; %s",
                                   TEXT_ARGS(item),
                                   job->options.is_tracecmp
                                       ? "tracesum gives the tables, with their rows and columns"
                                       : "compare.tsv lists the tables, names and measures"));
}

static void check_slice(Outcome *outcome, NightlyJob *job, const char *slice)
{
    const Sheet *compare = &outcome->compare;
    if (names_a_row(job, TEXT(""), slice, compare))
        return;
    Intern others = {0};
    for (size_t row = 0; row < compare->row_count; row++)
        if (text_is(sheet_text(compare, row, "table"), "slices"))
            intern_add(&others, summaries_last_cell(sheet_text(compare, row, "name").data));
    add_no_match(outcome, job,
                 job_format(job, "%s no slice '%s'",
                            job->options.process ? "that process has" : "the runs have", slice),
                 slice, &others);
}

// Even a right guess is said, since a wrong one would judge another app.
static void note_guesses(Outcome *outcome, NightlyJob *job)
{
    Strings scenarios = job_scenarios(job);
    Strings apps = {0};
    for (size_t i = 0; i < scenarios.count; i++) {
        AppGuess guess = app_guess(job, scenarios.items[i]);
        if (guess.app)
            strings_add(&apps, guess.app);
        if (guess.busiest)
            strings_add(&apps, guess.busiest);
    }
    if (apps.count > 0)
        strings_add(&outcome->notes,
                    job_format(job, "the app was guessed to be %s; name it with %s",
                               job_list(job, &apps), job->options.is_tracecmp ? "-p" : "PROCESS"));
    free(apps.items);
    free(scenarios.items);
}

static void note_unexplained(Outcome *outcome, NightlyJob *job)
{
    for (size_t i = 0; i < outcome->worse.count; i++) {
        size_t row = outcome->worse.items[i];
        Figure figure = headlines_figure_of(&outcome->compare, row);
        Choice explanations = outcome_explanations(outcome, row);
        if (explanations.count == 0 && parts_can_explain(&figure))
            strings_add(&outcome->notes,
                        job_format(job,
                                   "a change in %s has no explanation: no one part stands out "
                                   "from the noise, or a build has no breakdown",
                                   sheet_text(&outcome->compare, row, "scenario").data));
        free(explanations.items);
    }
}

void outcome_add_warnings(Outcome *outcome, NightlyJob *job)
{
    check_runs(outcome, job);
    if (job->options.process)
        check_process(outcome, job);
    if (job->options.headlines)
        check_headlines(outcome, job);
    for (size_t i = 0; i < job->options.slices.count; i++)
        check_slice(outcome, job, job->options.slices.items[i]);
    unjudged_find(outcome, job);
    note_unexplained(outcome, job);
    if (!job->options.process)
        note_guesses(outcome, job);
    if (builds_are_hashes(job) && !(job->options.build && job->options.baseline))
        strings_add(&outcome->notes, "commit hashes tell no order, so the builds go by when their "
                                     "traces came; name them with BUILD and BASELINE");
}
