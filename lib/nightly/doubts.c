#include "nightly/doubts.h"

#include "base/near.h"
#include "nightly/headlines.h"

// A bad trace of an older build touches no verdict, so it does not fail every later night.
static void doubt_runs(Outcome *outcome, Night *night)
{
    for (const Run *run = night->runs.items; run < night->runs.items + night->runs.count; run++) {
        bool is_compared = run->build == night->newest || run->build == night->baseline;
        if (run->failure)
            night_list(is_compared ? &outcome->faults : &outcome->notes,
                       night_format(night, "%s/%s could not be summarised: %s", run->build,
                                    run->name, run->failure));
        else if (run->build == night->newest && run->is_done && run->tables.count == 0)
            night_list(&outcome->notes,
                       night_format(night, "%s/%s has data for no summary", run->build, run->name));
    }
    Runs newest = night_build(night, night->newest);
    if (newest.first == newest.end)
        night_list(&outcome->faults,
                   night_format(night,
                                "the newest build, %s, has no trace; record it, or remove "
                                "its folder",
                                night->newest));
}

static void doubt_process(Outcome *outcome, Night *night)
{
    const char *process = night->options.process;
    Runs runs = night_build(night, night->newest);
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
        night_list(&outcome->faults,
                   night_format(night,
                                "no process '%s' has frames or launches in %s; the nearest "
                                "are %s",
                                process, night->newest, buffer_string(&near)));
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

static void doubt_headlines(Outcome *outcome, Night *night)
{
    Text item;
    for (Text rest = text_of(night->options.headlines); text_split(&rest, ',', &item);)
        if (!names_a_row(item, &outcome->compare))
            night_list(&outcome->faults,
                       night_format(night,
                                    "the headline '%.*s' matches no figure; compare.tsv "
                                    "lists the tables, names and measures",
                                    TEXT_ARGS(item)));
}

// Returns whether it has too few runs.
static bool doubt_scenario(Outcome *outcome, Night *night, const char *scenario)
{
    Runs runs = night_scenario(night_build(night, night->newest), scenario);
    if (runs.first == runs.end) {
        night_list(&outcome->notes, night_format(night, "%s was recorded in %s, but not in %s",
                                                 scenario, night->baseline, night->newest));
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
            night_list(&outcome->notes,
                       night_format(night, "%s lacks measures of %s that the baseline has",
                                    scenario, sheet_text(compare, row, "name").data));
    }
    return has_too_few;
}

static void doubt_scenarios(Outcome *outcome, Night *night)
{
    Names scenarios = night_scenarios(night);
    Buffer too_few = {0};
    for (size_t i = 0; i < scenarios.count; i++)
        if (doubt_scenario(outcome, night, scenarios.items[i]))
            buffer_append_listed(&too_few, text_of(scenarios.items[i]));
    if (too_few.size > 0)
        night_list(&outcome->notes,
                   night_format(night,
                                "too few runs to tell a change from noise in %s; record at least "
                                "%zu of each build",
                                buffer_string(&too_few),
                                change_runs_needed(&night->options.criteria)));
    buffer_free(&too_few);
    free(scenarios.items);
}

void doubts_add(Outcome *outcome, Night *night)
{
    doubt_runs(outcome, night);
    if (night->options.process)
        doubt_process(outcome, night);
    if (night->options.headlines)
        doubt_headlines(outcome, night);
    doubt_scenarios(outcome, night);
    if (night->baseline && outcome->headlines.count == 0)
        night_list(&outcome->notes, "only power, frames and launches fail the job by default; "
                                    "name other measures with HEADLINES");
}
