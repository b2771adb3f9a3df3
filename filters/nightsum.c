// nightsum: the steps of the nightly job, each of which writes one file for nightly.mk.
#include "nightly/app.h"
#include "nightly/budgets.h"
#include "nightly/explain.h"
#include "nightly/findings.h"
#include "nightly/headlines.h"
#include "nightly/history.h"
#include "nightly/lock.h"
#include "nightly/outcome.h"
#include "nightly/parts.h"
#include "nightly/plan.h"
#include "nightly/traces.h"
#include "report/junit.h"
#include "report/markdown.h"
#include "report/report.h"
#include "tsv/writer.h"

#define STEPS "lock|plan|state|history|compare|explain|check|page|markdown|junit|verdict"
typedef enum {
    LOCK,
    PLAN,
    STATE,
    HISTORY,
    COMPARISON,
    EXPLAIN,
    CHECK,
    PAGE,
    MARKDOWN,
    JUNIT,
    VERDICT
} NightlyStep;

static int take_step(NightlyJob *job, NightlyStep step, const char *style)
{
    traces_scan(job);
    if (step >= HISTORY)
        history_load(job);
    for (Run *run = job->runs.items; run < ARRAY_END(&job->runs); run++)
        if (step == EXPLAIN && !run->failure)
            parts_read(job, run);
    if (step > HISTORY)
        app_unify_names(job);
    Outcome outcome = step >= PAGE ? outcome_find(job) : (Outcome){0};
    Buffer out = {0};
    switch (step) {
    case LOCK:
        break;
    case PLAN:
        plan_append_makefile(&out, job);
        break;
    case STATE:
        plan_append_state(&out, job);
        break;
    case HISTORY:
        history_write(job);
        break;
    case COMPARISON:
        findings_write_comparison(job);
        break;
    case EXPLAIN:
        explain_write(job);
        break;
    case CHECK:
        budgets_write_check(job);
        break;
    case PAGE:
        report_append(&out, job, &outcome, style);
        break;
    case MARKDOWN:
        markdown_append(&out, job, &outcome);
        break;
    case JUNIT:
        junit_append(&out, job, &outcome);
        break;
    case VERDICT:
        outcome_append_text(&out, job, &outcome);
        break;
    }
    tsv_write_bytes(buffer_text(&out));
    tsv_finish();
    int status = step == VERDICT ? outcome_status(&outcome) : STATUS_DONE;
    buffer_free(&out);
    outcome_free(&outcome);
    return status;
}

int main(int argc, char **argv)
{
    NightlyJob job = {0};
    NightlyOptions *chosen = &job.options;
    const char *alpha = NULL;
    const char *min_delta = NULL;
    const char *style = NULL;
    const char *slices = NULL;
    const CliOption options[] = {
        {'t', "traces", "DIR", "a folder of traces for each build", .value = &chosen->traces},
        {'o', "out", "DIR", "the results so far", .value = &chosen->out},
        {'p', "process", "PROCESS", "the app under test", .value = &chosen->process},
        {0, "slices", "LIST", "slices whose median durations can fail it too", .value = &slices},
        {0, "build", "BUILD", "the build under test", .value = &chosen->build},
        {0, "baseline", "BUILD", "what to compare it with", .value = &chosen->baseline},
        {0, "budgets", "FILE", "limits, as for tsvcheck", .value = &chosen->budgets},
        {0, "headlines", "LIST", "more measures that can fail the job",
         .value = &chosen->headlines},
        {'d', "min-delta", "PCT", "the least change that counts (2)", .value = &min_delta},
        {'a', "alpha", "P", "the greatest p-value that counts (0.01)", .value = &alpha},
        {0, "trace-url", "URL", "where the traces are served, for links",
         .value = &chosen->trace_url},
        {0, "strict", NULL, "fail on anything that was not judged", .flag = &chosen->is_strict},
        {0, "style", "FILE", "the style sheet to put into the page", .value = &style},
        {0},
    };
    const Cli cli = {
        .name = "nightsum",
        .synopsis =
            "-t DIR -o DIR [-p PROCESS] [-a P] [-d PCT] [--slices LIST]\n"
            "                [--build BUILD] [--baseline BUILD] [--budgets FILE] [--strict]\n"
            "                [--headlines LIST] [--style FILE] [--trace-url URL] STEP",
        .summary = "Takes one step of the nightly job:\n" STEPS ".\n"
                   "nightly.mk runs them in order; see tabtrace-nightly(7).",
        .example = "nightsum -t traces -o report verdict",
        .options = options,
    };
    Words words = cli_parse(&cli, argc, argv);
    bool has_command = words.count > 0 && strcmp(words.items[0], "lock") == 0;
    if ((has_command ? words.count < 2 : words.count != 1) || !chosen->traces || !chosen->out)
        fail_usage("give --traces, --out and one step; lock needs a command");
    NightlyStep step = (NightlyStep)cli_choice("the step", words.items[0], STEPS);
    chosen->criteria = change_criteria(alpha ? alpha : "0.01", min_delta ? min_delta : "2");
    if (chosen->headlines)
        headlines_check(chosen->headlines);

    Strings listed = {0};
    for (Text slice, rest = slices ? text_of(slices) : (Text){0}; text_split(&rest, ',', &slice);)
        strings_add(&listed, job_keep(&job, text_trim(slice)));
    chosen->slices = (Words){listed.items, listed.count};
    if (step == LOCK)
        lock_and_run(&job, (Words){words.items + 1, words.count - 1});
    int status = take_step(&job, step, style);
    free(listed.items);
    job_free(&job);
    return status;
}
