#include "nightly/night.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/near.h"
#include "table/natural.h"

const char *night_keep(Night *night, Text text)
{
    return intern_text(&night->texts, intern_add(&night->texts, text)).data;
}

const char *night_format(Night *night, const char *format, ...)
{
    char text[2 * FAIL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return night_keep(night, text_of(text));
}

const char *night_count(Night *night, size_t count, const char *noun)
{
    return night_format(night, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

bool night_lists(const Names *names, const char *kept)
{
    for (size_t i = names->count; i > 0; i--)
        if (names->items[i - 1] == kept)
            return true;
    return false;
}

void night_list(Names *names, const char *kept)
{
    if (!night_lists(names, kept))
        ARRAY_PUSH(names, kept);
}

Run *night_run(Night *night, const char *build, const char *name, const char *scenario)
{
    const char *key[] = {build, name};
    uint32_t id = intern_add(&night->run_keys, (Text){(const char *)key, sizeof key});
    if (id == night->runs.count) {
        ARRAY_PUSH(&night->runs, (Run){.build = build, .name = name, .scenario = scenario});
        night_list(&night->builds, build);
    }
    return &night->runs.items[id];
}

static int order_of(const char *a, const char *b)
{
    return a == b ? 0 : natural_compare(text_of(a), text_of(b));
}

static int by_name(const void *left, const void *right)
{
    return order_of(*(const char *const *)left, *(const char *const *)right);
}

static int by_build_scenario_and_name(const void *left, const void *right)
{
    const Run *a = left;
    const Run *b = right;
    int order = order_of(a->build, b->build);
    if (order == 0)
        order = order_of(a->scenario, b->scenario);
    return order ? order : order_of(a->name, b->name);
}

void night_sort(Night *night)
{
    ARRAY_SORT(&night->builds, by_name);
    ARRAY_SORT(&night->runs, by_build_scenario_and_name);
    intern_free(&night->run_keys);
}

static _Noreturn void fail_baseline(const Night *night)
{
    Text *builds = memory_zeroed(night->builds.count, sizeof *builds);
    for (size_t i = 0; i < night->builds.count; i++)
        builds[i] = text_of(night->builds.items[i]);
    Buffer near = {0};
    near_names(&near, text_of(night->options.baseline), builds, night->builds.count);
    fail("the baseline '%s' is no build with traces or a history; the nearest are %s",
         night->options.baseline, buffer_string(&near));
}

static bool has_runs(const Night *night, const char *build)
{
    Runs runs = night_build(night, build);
    return runs.first != runs.end;
}

void night_choose_builds(Night *night)
{
    if (night->runs.count == 0)
        fail("%s: there is no trace in a folder of it; give each build a folder, and each run a "
             "file such as scroll-01.pftrace or game-01.time-profile.xml",
             night->options.traces);
    if (!night->newest)
        night->newest = *ARRAY_LAST(&night->builds);
    if (night->options.baseline) {
        Text typed = text_of(night->options.baseline);
        night->baseline = night_keep(night, text_head(typed, text_find(typed, "/")));
        if (!has_runs(night, night->baseline))
            fail_baseline(night);
    } else {
        for (const char **build = night->builds.items; *build != night->newest; build++)
            if (has_runs(night, *build))
                night->baseline = *build;
    }
    if (night->baseline == night->newest) // the night on which the baseline is recorded
        night->baseline = NULL;
}

Runs night_build(const Night *night, const char *build)
{
    Run *all_end = night->runs.items + night->runs.count;
    Runs runs = {night->runs.items, NULL};
    while (runs.first < all_end && runs.first->build != build)
        runs.first++;
    for (runs.end = runs.first; runs.end < all_end && runs.end->build == build;)
        runs.end++;
    return runs;
}

Runs night_scenario(Runs build, const char *scenario)
{
    while (build.first < build.end && build.first->scenario != scenario)
        build.first++;
    while (build.first < build.end && build.end[-1].scenario != scenario)
        build.end--;
    return build;
}

Names night_scenarios(const Night *night)
{
    Names scenarios = {0};
    Runs builds[] = {night_build(night, night->newest), night_build(night, night->baseline)};
    for (size_t i = 0; i < COUNT_OF(builds); i++)
        for (const Run *run = builds[i].first; run < builds[i].end; run++)
            night_list(&scenarios, run->scenario);
    return scenarios;
}

const char *night_run_stem(Night *night, const Run *run)
{
    return night_format(night, "runs/%s/%s", run->build, run->name);
}

const char *night_path(Night *night, const char *file)
{
    return night_format(night, "%s/%s", night->options.out, file);
}

const char *night_table_path(Night *night, const Run *run, const char *table)
{
    return night_format(night, "%s/%s.%s.tsv", night->options.out, night_run_stem(night, run),
                        table);
}

void night_free(Night *night)
{
    for (size_t i = 0; i < night->runs.count; i++) {
        Run *run = &night->runs.items[i];
        free(run->files.items);
        free(run->tables.items);
        free(run->figures.items);
        sheet_free(&run->log);
    }
    free(night->runs.items);
    free(night->builds.items);
    intern_free(&night->run_keys);
    intern_free(&night->texts);
}
