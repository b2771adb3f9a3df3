#include "nightly/app.h"

#include "base/keyed.h"
#include "nightly/summaries.h"
#include "table/choice.h"

enum { LEAST_FRAMES = 10 };

typedef struct {
    const char *key; // the process
    bool is_on[SIDE_COUNT];
    double launches[SIDE_COUNT], frames[SIDE_COUNT]; // per run
} AppCandidate;

typedef KEYED(AppCandidate) AppCandidates;

static AppCandidates find_candidates(NightlyJob *job, const char *scenario)
{
    AppCandidates candidates = {0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Runs runs = job_side(job, side, scenario);
        double share = 1 / (double)MAX(runs.end - runs.first, 1);
        for (const Run *run = runs.first; run < runs.end; run++)
            for (size_t i = 0; i < run->figures.count; i++) {
                const Figure *figure = &run->figures.items[i];
                if (!text_lists("frames start", text_of(figure->table)) || !*figure->name)
                    continue;
                AppCandidate first = {.key = job_keep(job, summaries_first_cell(figure->name))};
                AppCandidate *candidate = KEYED_AT(&candidates, &first);
                candidate->is_on[side] = true;
                if (strcmp(figure->measure, "frames") == 0)
                    candidate->frames[side] += share * figure->value;
                if (strcmp(figure->measure, "ttid_ms") == 0)
                    candidate->launches[side] += share;
            }
    }
    return candidates;
}

// These draw or start beside any app. One is the app only if there is no other.
static bool is_system(const char *process)
{
    static const char *const globs[] = {"system_server", "/system/*",       "*surfaceflinger",
                                        "*.systemui*",   "*.sysui*",        "*.inputmethod*",
                                        "*.launcher",    "*.launcher[0-9]", "*.nexuslauncher",
                                        "com.miui.home", "*wallpaper*"};
    for (size_t i = 0; i < COUNT_OF(globs); i++)
        if (choice_matches(text_of(globs[i]), text_of(process)))
            return true;
    return false;
}

static double on_either_side(const double *values)
{
    return fmax(values[SIDE_OLD], values[SIDE_NEW]);
}

// A process that was not launched and hardly draws is a bystander, as when a launcher is under
// test.
static bool is_app_like(const AppCandidate *candidate)
{
    return on_either_side(candidate->launches) > 0.5 ||
           on_either_side(candidate->frames) >= LEAST_FRAMES;
}

static bool is_likelier(const AppCandidate *a, const AppCandidate *b, bool counts_launches)
{
    int order = COMPARE(a->is_on[SIDE_OLD], b->is_on[SIDE_OLD]);
    if (order == 0)
        order = COMPARE(!is_system(a->key) && is_app_like(a), !is_system(b->key) && is_app_like(b));
    if (order == 0 && counts_launches)
        order = COMPARE(on_either_side(a->launches) > 0.5, on_either_side(b->launches) > 0.5);
    return (order ? order : COMPARE(on_either_side(a->frames), on_either_side(b->frames))) > 0;
}

static const char *find_likeliest(const AppCandidates *candidates, bool counts_launches)
{
    const AppCandidate *best = NULL;
    for (size_t i = 0; i < candidates->count; i++)
        if (!best || is_likelier(&candidates->items[i], best, counts_launches))
            best = &candidates->items[i];
    return best ? best->key : NULL;
}

AppGuess app_guess(NightlyJob *job, const char *scenario)
{
    AppCandidates candidates = find_candidates(job, scenario);
    AppGuess guess = {find_likeliest(&candidates, true), find_likeliest(&candidates, false)};
    if (guess.busiest == guess.app)
        guess.busiest = NULL;
    KEYED_FREE(&candidates);
    return guess;
}

static void rename_process(NightlyJob *job, const char **name, const char *const *names)
{
    if (*name && text_is(summaries_first_cell(*name), names[SIDE_OLD]))
        *name = job_format(job, "%s%s", names[SIDE_NEW], *name + strlen(names[SIDE_OLD]));
}

static void follow_rename(NightlyJob *job, const char *scenario)
{
    AppCandidates candidates = find_candidates(job, scenario);
    const char *names[SIDE_COUNT] = {0};
    size_t counts[SIDE_COUNT] = {0};
    for (size_t i = 0; i < candidates.count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (candidates.items[i].is_on[side] &&
                choice_matches(text_of(job->options.process), text_of(candidates.items[i].key))) {
                names[side] = candidates.items[i].key;
                counts[side]++;
            }
    KEYED_FREE(&candidates);
    if (counts[SIDE_OLD] != 1 || counts[SIDE_NEW] != 1 || names[SIDE_OLD] == names[SIDE_NEW])
        return;
    Runs runs = job_side(job, SIDE_OLD, scenario);
    for (Run *run = runs.first; run < runs.end; run++) {
        for (size_t i = 0; i < run->figures.count; i++)
            rename_process(job, &run->figures.items[i].name, names);
        for (size_t i = 0; i < run->parts.count; i++)
            rename_process(job, &run->parts.items[i].name, names);
    }
}

// An export without a hitch names no process.
static void name_clean_runs(NightlyJob *job, const char *scenario)
{
    const char *table = job_keep(job, TEXT("frames"));
    const char *nameless = job_keep(job, TEXT(""));
    const char *app = app_guess(job, scenario).app;
    if (!app && job->options.process)
        app = job_keep(job, text_of(job->options.process));
    for (Side side = 0; side < SIDE_COUNT && app; side++) {
        Runs runs = job_side(job, side, scenario);
        for (Run *run = runs.first; run < runs.end; run++) {
            if (job_figure(run, table, nameless, job_keep(job, TEXT("frames"))))
                continue;
            for (Figure *figure = run->figures.items; figure < ARRAY_END(&run->figures); figure++)
                if (figure->table == table && figure->name == nameless)
                    figure->name = app;
        }
    }
}

void app_unify_names(NightlyJob *job)
{
    Strings scenarios = job_scenarios(job);
    for (size_t i = 0; i < scenarios.count; i++) {
        name_clean_runs(job, scenarios.items[i]);
        if (job->options.process)
            follow_rename(job, scenarios.items[i]);
    }
    free(scenarios.items);
}
