#include "nightly/job.h"

#include <stdarg.h>
#include <stdio.h>

#include "table/natural.h"

const char *job_keep(NightlyJob *job, Text text)
{
    return intern_text(&job->texts, intern_add(&job->texts, text)).data;
}

const char *job_format(NightlyJob *job, const char *format, ...)
{
    char text[2 * FAIL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return job_keep(job, text_of(text));
}

const char *job_count(NightlyJob *job, size_t count, const char *noun)
{
    return job_format(job, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *job_list(NightlyJob *job, const Strings *names)
{
    Buffer list = {0};
    for (size_t i = 0; i < names->count; i++)
        buffer_append_listed(&list, text_of(names->items[i]));
    const char *kept = job_keep(job, buffer_text(&list));
    buffer_free(&list);
    return kept;
}

size_t strings_position(const Strings *names, const char *kept)
{
    for (size_t i = names->count; i > 0; i--)
        if (names->items[i - 1] == kept)
            return i - 1;
    return names->count;
}

bool strings_contain(const Strings *names, const char *kept)
{
    return strings_position(names, kept) < names->count;
}

void strings_add(Strings *names, const char *kept)
{
    if (!strings_contain(names, kept))
        ARRAY_PUSH(names, kept);
}

Run *job_run(NightlyJob *job, const char *build, const char *name, const char *scenario)
{
    const char *key[] = {build, name};
    uint32_t id = intern_add(&job->run_keys, (Text){(const char *)key, sizeof key});
    if (id == job->runs.count) {
        ARRAY_PUSH(&job->runs, (Run){.build = build, .name = name, .scenario = scenario});
        strings_add(&job->builds, build);
    }
    return &job->runs.items[id];
}

static int order_of(const char *a, const char *b)
{
    return a == b ? 0 : natural_compare(text_of(a), text_of(b));
}

static int by_name(const void *left, const void *right)
{
    return order_of(*(const char *const *)left, *(const char *const *)right);
}

static int by_build(const Run *a, const Run *b)
{
    return COMPARE(a->build_position, b->build_position);
}

static int by_scenario(const Run *a, const Run *b)
{
    return order_of(a->scenario, b->scenario);
}

static int by_build_scenario_and_name(const void *left, const void *right)
{
    const Run *a = left;
    const Run *b = right;
    int order = by_build(a, b);
    if (order == 0)
        order = by_scenario(a, b);
    return order ? order : order_of(a->name, b->name);
}

void strings_sort(Strings *names)
{
    ARRAY_SORT(names, by_name);
}

void job_sort(NightlyJob *job)
{
    for (size_t i = 0; i < job->runs.count; i++)
        job->runs.items[i].build_position =
            strings_position(&job->builds, job->runs.items[i].build);
    ARRAY_SORT(&job->runs, by_build_scenario_and_name);
    intern_free(&job->run_keys);
}

// The runs that `order` puts neither before nor after the one that is wanted.
static Runs find_runs(Runs sorted, const Run *wanted, int (*order)(const Run *, const Run *))
{
    Run *bounds[2];
    for (int is_end = 0; is_end < 2; is_end++) {
        Runs rest = sorted;
        while (rest.first < rest.end) {
            Run *middle = rest.first + (rest.end - rest.first) / 2;
            if (order(middle, wanted) < is_end)
                rest.first = middle + 1;
            else
                rest.end = middle;
        }
        bounds[is_end] = rest.first;
    }
    return (Runs){bounds[0], bounds[1]};
}

Runs job_build(const NightlyJob *job, const char *build)
{
    return find_runs((Runs){job->runs.items, ARRAY_END(&job->runs)},
                     &(Run){.build_position = strings_position(&job->builds, build)}, by_build);
}

Runs job_scenario(Runs build, const char *scenario)
{
    return find_runs(build, &(Run){.scenario = scenario}, by_scenario);
}

Runs job_side(const NightlyJob *job, Side side, const char *scenario)
{
    return job_scenario(job_build(job, side == SIDE_OLD ? job->baseline : job->newest), scenario);
}

const Figure *job_figure(const Run *run, const char *table, const char *name, const char *measure)
{
    for (size_t i = 0; i < run->figures.count; i++) {
        const Figure *figure = &run->figures.items[i];
        if (figure->table == table && figure->name == name && figure->measure == measure)
            return figure;
    }
    return NULL;
}

Strings job_scenarios(const NightlyJob *job)
{
    Strings scenarios = {0};
    Runs builds[] = {job_build(job, job->newest), job_build(job, job->baseline)};
    for (size_t i = 0; i < COUNT_OF(builds); i++)
        for (const Run *run = builds[i].first; run < builds[i].end; run++)
            strings_add(&scenarios, run->scenario);
    return scenarios;
}

const char *job_run_stem(NightlyJob *job, const Run *run)
{
    return job_format(job, "runs/%s/%s", run->build, run->name);
}

const char *job_path(NightlyJob *job, const char *file)
{
    return job_format(job, "%s/%s", job->options.out, file);
}

const char *job_table_path(NightlyJob *job, const Run *run, const char *table)
{
    return job_format(job, "%s/%s.%s.tsv", job->options.out, job_run_stem(job, run), table);
}

void job_free_run(Run *run)
{
    free(run->files.items);
    free(run->tables.items);
    free(run->figures.items);
    free(run->parts.items);
    sheet_free(&run->log);
}

void job_free(NightlyJob *job)
{
    for (size_t i = 0; i < job->runs.count; i++)
        job_free_run(&job->runs.items[i]);
    free(job->benchmarks.items);
    free(job->folders.items);
    free(job->runs.items);
    free(job->builds.items);
    intern_free(&job->run_keys);
    intern_free(&job->texts);
}
