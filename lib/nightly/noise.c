#include "nightly/noise.h"

#include "nightly/headlines.h"
#include "nightly/summaries.h"

enum { LEAST_FRAMES = 20, LEAST_JAVA_HEAP_PCT = 15 };

static bool has_measure(const ScenarioTable *both, const char *measure)
{
    return intern_find(&both->layout.measures, text_of(measure)) != INTERN_ABSENT;
}

// Hitches count only without the frame times,
// which tell the same with less noise, and their time only without their rate.
static bool is_redundant(const ScenarioTable *both, const Figure *figure)
{
    Text measure = text_of(figure->measure);
    return (text_starts_with(measure, "hitch_") && has_measure(both, "cpu_p50_ms")) ||
           (text_is(measure, "hitch_ms") && has_measure(both, "hitch_ms_per_s"));
}

// A size that is polled at long intervals, or a launch of some other app, is in a few runs only.
static bool is_stray(const ScenarioTable *both, const Figure *figure, const Change *change,
                     const char *app)
{
    const size_t *all = both->set.run_counts;
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (change->runs[side] > 0 && change->runs[side] >= all[side])
            return false;
    return change->verdict > CHANGE_SAME &&
           (strcmp(figure->table, "memory") == 0 ||
            (strcmp(figure->table, "start") == 0 && !headlines_is_of_app(figure->name, app)));
}

// An app that was only launched, while another drew the scenario, has too few frames for
// percentiles.
static bool has_few_frames(NightlyJob *job, const Finding *finding)
{
    const Figure *figure = &finding->figure;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Runs runs = job_side(job, side, finding->scenario);
        for (const Run *run = runs.first; run < runs.end; run++) {
            const Figure *frames =
                job_figure(run, figure->table, figure->name, job_keep(job, TEXT("frames")));
            if (frames && frames->value >= LEAST_FRAMES)
                return false;
        }
    }
    return true;
}

bool noise_rules_out(NightlyJob *job, const ScenarioTable *both, const Finding *finding,
                     AppGuess apps)
{
    const Figure *figure = &finding->figure;
    return is_redundant(both, figure) || is_stray(both, figure, &finding->change, apps.app) ||
           (apps.busiest && strcmp(figure->table, "frames") == 0 && figure->name == apps.app &&
            has_few_frames(job, finding));
}

bool noise_covers_change(const Finding *finding)
{
    return strcmp(finding->figure.table, "memory") == 0 &&
           text_is(summaries_last_cell(finding->figure.name), "java_heap") &&
           finding->change.verdict <= CHANGE_BETTER &&
           fabs(finding->change.delta_pct) < LEAST_JAVA_HEAP_PCT;
}
