#include "nightly/operands.h"

#include <unistd.h>

#include "base/children.h"
#include "base/file.h"
#include "base/thread_pool.h"
#include "nightly/benchmark.h"
#include "nightly/headlines.h"
#include "nightly/parts.h"
#include "nightly/summaries.h"
#include "nightly/traces.h"
#include "summary/tracesum.h"
#include "table/choice.h"

// Each has a file open for each table, and macOS allows 256.
enum { MAX_RUNS_AT_ONCE = 12 };

static const char *name_of_side(NightlyJob *job, Side side)
{
    return job_keep(job, side == SIDE_OLD ? TEXT("old") : TEXT("new"));
}

static Strings scenarios_of(const NightlyJob *job, const char *build)
{
    Strings scenarios = {0};
    for (size_t i = 0; i < job->runs.count; i++)
        if (job->runs.items[i].build == build)
            strings_add(&scenarios, job->runs.items[i].scenario);
    return scenarios;
}

static const char *list_scenarios(NightlyJob *job, const char *build)
{
    Strings scenarios = scenarios_of(job, build);
    const char *list = job_list(job, &scenarios);
    free(scenarios.items);
    return list;
}

static void keep_scenario(NightlyJob *job, const char *build, const char *glob)
{
    const char *known = list_scenarios(job, build);
    Strings scenarios = {0};
    size_t kept = 0;
    for (Run *run = job->runs.items; run < ARRAY_END(&job->runs); run++) {
        if (run->build == build && !choice_matches(text_of(glob), text_of(run->scenario))) {
            job_free_run(run);
            continue;
        }
        if (run->build == build)
            strings_add(&scenarios, run->scenario);
        job->runs.items[kept++] = *run;
    }
    job->runs.count = kept;
    if (scenarios.count == 0)
        fail("no scenario of the %s runs matches '%s'; they are %s", build, glob, known);
    for (size_t i = 0; i < kept && scenarios.count > 1; i++)
        if (job->runs.items[i].build == build)
            job->runs.items[i].scenario = job_keep(job, text_of(glob));
    free(scenarios.items);
}

static void pair_scenarios(NightlyJob *job)
{
    Strings old = scenarios_of(job, job->baseline);
    Strings new = scenarios_of(job, job->newest);
    if (old.count == 0 || new.count == 0)
        fail("there is no trace, export or benchmarkData.json among the %s runs; see tracecmp(1) "
             "for the names that count in a folder",
             old.count == 0 ? "old" : "new");
    bool has_pair = old.count == 1 && new.count == 1;
    for (size_t i = 0; i < job->runs.count && has_pair; i++)
        job->runs.items[i].scenario = new.items[0];
    for (size_t i = 0; i < old.count; i++)
        has_pair |= strings_contain(&new, old.items[i]);
    if (!has_pair)
        fail("the old runs (%s) and the new runs (%s) share no scenario; to take each side as "
             "one, give --scenario '*'",
             job_list(job, &old), job_list(job, &new));
    free(old.items);
    free(new.items);
}

static const char *list_needed_tables(NightlyJob *job)
{
    const char *list = "meta loss";
    FOR_SUMMARIES (summary)
        if (parts_need(summary) || headlines_need(job, summary))
            list = job_format(job, "%s %s", list, summary->name);
    return list;
}

static void finish_one(NightlyJob *job, Children *children, Tracesum *summaries)
{
    Child child = children_wait(children);
    Run *run = &job->runs.items[child.number];
    file_write(STDERR_FILENO, buffer_text(&child.messages));
    buffer_free(&child.messages);
    if (child.status != STATUS_DONE)
        fail("%s could not be summarised", run->files.items[0]);
    run->log = sheet_read(tsv_open_temporary(summaries[child.number].log, "log"));
    for (size_t row = 0; row < run->log.row_count; row++)
        if (summaries_have_status(run, row, "failed"))
            fail("%s could not be summarised: %s", run->files.items[0],
                 sheet_text(&run->log, row, "message").data);
    run->is_done = true;
    run->open_tables = summaries[child.number].tables;
    summaries_read_figures(job, run, false);
    parts_read(job, run);
    run->open_tables = NULL;
    tracesum_close(&summaries[child.number]);
}

static void summarise(NightlyJob *job)
{
    int cores = thread_pool_cores();
    size_t at_once = MAX(1, MIN(MIN((size_t)cores, MAX_RUNS_AT_ONCE), job->runs.count));
    Tracesum *summaries = memory_zeroed(job->runs.count, sizeof *summaries);
    const char *tables = list_needed_tables(job);
    Children children = {0};
    for (size_t i = 0; i < job->runs.count; i++) {
        const Run *run = &job->runs.items[i];
        if (run->files.count == 0)
            continue;
        if (children.count == at_once)
            finish_one(job, &children, summaries);
        summaries[i] = (Tracesum){.files = {run->files.items, run->files.count},
                                  .process = job->options.process,
                                  .slices = job->options.slices,
                                  .only = tables,
                                  .name = run->files.items[0],
                                  .cores = cores / (int)at_once};
        tracesum_open(&summaries[i]);
        if (children_fork(&children, i)) {
            tracesum_make(&summaries[i]);
            _exit(STATUS_DONE);
        }
    }
    while (children.count > 0)
        finish_one(job, &children, summaries);
    free(summaries);
}

void operands_load(NightlyJob *job, Words operands, size_t old_count, Words scenarios)
{
    job->baseline = name_of_side(job, SIDE_OLD);
    job->newest = name_of_side(job, SIDE_NEW);
    traces_add_operands(job, job->baseline, (Words){operands.items, old_count});
    traces_add_operands(job, job->newest,
                        (Words){operands.items + old_count, operands.count - old_count});
    benchmark_read_all(job);
    if (scenarios.count > 0) {
        keep_scenario(job, job->baseline, scenarios.items[0]);
        keep_scenario(job, job->newest, *ARRAY_LAST(&scenarios));
    }
    pair_scenarios(job);
    job_sort(job);
    summarise(job);
}
