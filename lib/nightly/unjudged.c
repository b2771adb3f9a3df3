#include "nightly/unjudged.h"

#include "nightly/summaries.h"

// Traces this much shorter than the other build's hold only a part of the scenario.
#define LEAST_LENGTH_SHARE 0.5

static void add_unjudged(Outcome *outcome, NightlyJob *job, const char *what)
{
    const char *sentence = job_format(job, "not judged: %s", what);
    strings_add(&outcome->unjudged, sentence);
    strings_add(&outcome->notes, sentence);
}

static const char *name_of(NightlyJob *job, Side side)
{
    const char *build = side == SIDE_OLD ? job->baseline : job->newest;
    return job->options.is_tracecmp ? job_format(job, "the %s build", build) : build;
}

// Returns the median length of their traces, or NAN.
static double check_recordings(Outcome *outcome, NightlyJob *job, Side side, const char *scenario)
{
    Runs runs = job_side(job, side, scenario);
    Samples lengths = {0};
    size_t cut = 0;
    for (const Run *run = runs.first; run < runs.end; run++) {
        cut += run->is_cut;
        if (run->seconds > 0)
            ARRAY_PUSH(&lengths, run->seconds);
        if (side == SIDE_NEW && run->is_done && !run->failure && run->tables.count == 0)
            add_unjudged(outcome, job,
                         job_format(job, "%s/%s has data for no summary", run->build, run->name));
    }
    if (cut > 0)
        add_unjudged(
            outcome, job,
            job_format(job,
                       "the end of %s, which is cut short in %s of %s; copy or record it again",
                       scenario, job_count(job, cut, "trace"), name_of(job, side)));
    double seconds = stats_median(lengths.items, lengths.count);
    free(lengths.items);
    return seconds;
}

static void check_lengths(Outcome *outcome, NightlyJob *job, const char *scenario)
{
    double old = check_recordings(outcome, job, SIDE_OLD, scenario);
    double new = check_recordings(outcome, job, SIDE_NEW, scenario);
    if (new < LEAST_LENGTH_SHARE * old || old < LEAST_LENGTH_SHARE *new)
        add_unjudged(outcome, job,
                     job_format(job,
                                "a part of %s, whose traces last %.3g s in %s and %.3g s in %s; "
                                "record the same steps in both",
                                scenario, old, name_of(job, SIDE_OLD), new,
                                name_of(job, SIDE_NEW)));
}

static size_t count_runs(NightlyJob *job, Side side, const char *scenario, bool is_benchmark)
{
    Runs runs = job_side(job, side, scenario);
    size_t count = 0;
    for (const Run *run = runs.first; run < runs.end; run++)
        count += summaries_have_any(run, is_benchmark) || (!is_benchmark && run->files.count > 0);
    return count;
}

// A stray launch in one old run has not vanished, nor has a measure whose files were not kept.
static bool has_vanished(NightlyJob *job, const char *scenario, const Sheet *compare, size_t row)
{
    bool is_benchmark = text_is(sheet_text(compare, row, "table"), "benchmark");
    return count_runs(job, SIDE_NEW, scenario, is_benchmark) > 0 &&
           2 * sheet_number(compare, row, "old_runs") >
               (double)count_runs(job, SIDE_OLD, scenario, is_benchmark);
}

// Such as "ttid_ms of com.example / cold", with the first few of the rows.
static const char *list_measures(NightlyJob *job, const Sheet *compare, const Choice *rows)
{
    enum { MAX_LISTED = 3 };
    Strings names = {0};
    for (size_t i = 0; i < MIN(rows->count, MAX_LISTED); i++)
        ARRAY_PUSH(&names,
                   job_format(job, "%s of %s", sheet_text(compare, rows->items[i], "measure").data,
                              sheet_text(compare, rows->items[i], "name").data));
    if (rows->count > MAX_LISTED)
        ARRAY_PUSH(&names, job_format(job, "and %zu more", rows->count - MAX_LISTED));
    const char *list = job_list(job, &names);
    free(names.items);
    return list;
}

typedef enum { TOO_FEW, ONLY_NEW, ONLY_OLD, VANISHED, JUDGED, FATE_COUNT } HeadlineFate;

static HeadlineFate fate_of(NightlyJob *job, const char *scenario, const Sheet *compare, size_t row)
{
    Text verdict = sheet_text(compare, row, "verdict");
    if (text_is(verdict, "removed"))
        return has_vanished(job, scenario, compare, row) ? VANISHED : ONLY_OLD;
    return text_is(verdict, "added") ? ONLY_NEW : text_is(verdict, "too-few") ? TOO_FEW : JUDGED;
}

static void note_fates(Outcome *outcome, NightlyJob *job, const char *scenario, Choice *fates)
{
    const Sheet *compare = &outcome->compare;
    for (size_t i = 0; i < fates[VANISHED].count; i++)
        ARRAY_PUSH(&outcome->vanished, fates[VANISHED].items[i]);
    if (fates[VANISHED].count > 0)
        strings_add(&outcome->notes,
                    job_format(job,
                               "vanished from %s: %s; record as before or, if the app was renamed, "
                               "give %s a glob for both names",
                               scenario, list_measures(job, compare, &fates[VANISHED]),
                               job->options.is_tracecmp ? "-p" : "PROCESS"));
    for (HeadlineFate fate = ONLY_NEW; fate <= ONLY_OLD; fate++)
        if (fates[fate].count > 0)
            add_unjudged(outcome, job,
                         job_format(job, "%s in %s, which %s lacks",
                                    list_measures(job, compare, &fates[fate]), scenario,
                                    name_of(job, fate == ONLY_NEW ? SIDE_OLD : SIDE_NEW)));
}

// Returns whether it has too few runs.
static bool check_headlines(Outcome *outcome, NightlyJob *job, const char *scenario)
{
    Choice fates[FATE_COUNT] = {0};
    size_t count = 0;
    for (size_t i = 0; i < outcome->headlines.count; i++) {
        size_t row = outcome->headlines.items[i];
        if (!choice_is(sheet_text(&outcome->compare, row, "scenario"), scenario))
            continue;
        Choice *rows = &fates[fate_of(job, scenario, &outcome->compare, row)];
        ARRAY_PUSH(rows, row);
        count++;
    }
    if (count == 0)
        add_unjudged(outcome, job,
                     job_format(job,
                                "%s, which has no headline measure; name other measures with %s",
                                scenario, job->options.is_tracecmp ? "--headlines" : "HEADLINES"));
    note_fates(outcome, job, scenario, fates);
    for (size_t i = 0; i < FATE_COUNT; i++)
        free(fates[i].items);
    return fates[TOO_FEW].count > 0;
}

static bool is_on_both_sides(Outcome *outcome, NightlyJob *job, const char *scenario)
{
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Runs runs = job_side(job, side, scenario);
        if (runs.first != runs.end)
            continue;
        add_unjudged(outcome, job,
                     job_format(job, "%s was recorded in %s, but not in %s", scenario,
                                name_of(job, !side), name_of(job, side)));
        return false;
    }
    return true;
}

void unjudged_find(Outcome *outcome, NightlyJob *job)
{
    Strings scenarios = job_scenarios(job);
    Strings too_few = {0};
    for (size_t i = 0; i < scenarios.count; i++) {
        const char *scenario = scenarios.items[i];
        check_lengths(outcome, job, scenario);
        if (job->baseline && is_on_both_sides(outcome, job, scenario) &&
            check_headlines(outcome, job, scenario))
            ARRAY_PUSH(&too_few, scenario);
    }
    if (too_few.count > 0)
        add_unjudged(outcome, job,
                     job_format(job,
                                "there are too few runs to tell a change from noise in %s; record "
                                "at least %zu of each build",
                                job_list(job, &too_few),
                                change_runs_needed(&job->options.criteria)));
    free(too_few.items);
    free(scenarios.items);
}
