// tracecmp: what changed between the traces of two builds, and which slices account for it.
#include "nightly/app.h"
#include "nightly/explain.h"
#include "nightly/headlines.h"
#include "nightly/operands.h"
#include "report/markdown.h"
#include "tsv/writer.h"

static int write_result(NightlyJob *job, bool wants_markdown)
{
    Outcome outcome = outcome_compute(job);
    if (outcome.faults.count > 0)
        fail("%s", outcome.faults.items[0]);
    if (outcome.headlines.count == 0)
        fail("the runs have no frames, launches, hangs, power, profile or memory of a known app; "
             "name a slice with -s, the app with -p, or a measure with --headlines");
    if (wants_markdown) {
        Buffer out = {0};
        markdown_append(&out, job, &outcome);
        tsv_write_bytes(buffer_text(&out));
        buffer_free(&out);
    } else {
        for (size_t i = 0; i < outcome.notes.count; i++)
            warning("%s", outcome.notes.items[i]);
        explain_write(job);
    }
    tsv_finish();
    int status = outcome_status(&outcome);
    outcome_free(&outcome);
    return status;
}

int main(int argc, char **argv)
{
    NightlyJob job = {.options.is_tracecmp = true};
    NightlyOptions *chosen = &job.options;
    const char *alpha = NULL;
    const char *min_delta = NULL;
    Words scenarios = {0};
    bool checks = false;
    bool wants_markdown = false;
    size_t old_count = 0;
    const CliOption options[] = {
        {'p', "process", "PROCESS", "the app under test", .value = &chosen->process},
        {'s', "slice", "SLICE", "compare this slice's median duration too",
         .values = &chosen->slices},
        {'a', "alpha", "P", "the greatest p-value that counts (0.05)", .value = &alpha},
        {'d', "min-delta", "PCT", "the least change that counts (0)", .value = &min_delta},
        {'c', "check", NULL, "exit with status 3 if a measure is worse or vanished",
         .flag = &checks},
        {0, "strict", NULL, "the same, and also if anything was not judged",
         .flag = &chosen->is_strict},
        {0, "markdown", NULL, "write a comment for a pull request", .flag = &wants_markdown},
        {0, "headlines", "LIST", "more measures, as TABLE:MEASURE[:NAME],...",
         .value = &chosen->headlines},
        {0, "scenario", "GLOB", "take only these runs; a second one is for the new side",
         .values = &scenarios},
        {0, "vs", NULL, "separates the old runs from the new ones", .operands_before = &old_count},
        {0},
    };
    const Cli cli = {
        .name = "tracecmp",
        .synopsis = "[-c] [-p PROCESS] [-s SLICE]... [-a P] [-d PCT] [--strict] [--markdown]\n"
                    "                [--headlines LIST] [--scenario GLOB]... OLD... --vs NEW...",
        .summary = "Compare the traces or exports of two builds, and name the slices and causes\n"
                   "behind each change. An operand is a file, or a folder of them.",
        .example = "tracecmp before/ --vs after/",
        .options = options,
        .reads_no_stdin = true,
    };
    Words operands = cli_parse(&cli, argc, argv);
    if (old_count == 0 || old_count == operands.count)
        fail_usage("give the old runs, then --vs, then the new runs");
    if (scenarios.count > SIDE_COUNT)
        fail_usage("give --scenario once for both sides, or twice: for the old and the new");
    chosen->criteria = change_criteria(alpha, min_delta);
    if (chosen->headlines)
        headlines_check(chosen->headlines);

    operands_load(&job, operands, old_count, scenarios);
    app_unify_names(&job);
    int status = write_result(&job, wants_markdown);
    free((void *)scenarios.items);
    free((void *)chosen->slices.items);
    job_free(&job);
    return checks || job.options.is_strict ? status : STATUS_DONE;
}
