// nightsum: the steps of the nightly job, each of which writes one file for nightly.mk.
#include "nightly/findings.h"
#include "nightly/headlines.h"
#include "nightly/history.h"
#include "nightly/outcome.h"
#include "nightly/plan.h"
#include "nightly/traces.h"
#include "report/report.h"
#include "tsv/writer.h"

#define STEPS "plan|state|history|compare|check|page|verdict"
typedef enum { PLAN, STATE, HISTORY, COMPARISON, CHECK, PAGE, VERDICT } NightlyStep;

static int take_step(NightlyJob *job, NightlyStep step, const char *style)
{
    traces_scan(job);
    if (step != PLAN && step != STATE)
        history_load(job);
    Outcome outcome = step == PAGE || step == VERDICT ? outcome_find(job) : (Outcome){0};
    Buffer out = {0};
    switch (step) {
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
    case CHECK:
        findings_write_check(job);
        break;
    case PAGE:
        report_append(&out, job, &outcome, style);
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
    const CliOption options[] = {
        {'t', "traces", "DIR", "a folder of traces for each build", .value = &chosen->traces},
        {'o', "out", "DIR", "the results so far", .value = &chosen->out},
        {'p', "process", "PROCESS", "the app under test", .value = &chosen->process},
        {0, "baseline", "BUILD", "what to compare the newest with", .value = &chosen->baseline},
        {0, "budgets", "FILE", "limits, as for tsvcheck", .value = &chosen->budgets},
        {0, "headlines", "LIST", "more measures that can fail the job",
         .value = &chosen->headlines},
        {'d', "min-delta", "PCT", "the least change that counts (2)", .value = &min_delta},
        {'a', "alpha", "P", "the greatest p-value that counts (0.01)", .value = &alpha},
        {0, "trace-url", "URL", "where the traces are served, for links",
         .value = &chosen->trace_url},
        {0, "style", "FILE", "the style sheet to put into the page", .value = &style},
        {0},
    };
    const Cli cli = {
        .name = "nightsum",
        .synopsis = "-t DIR -o DIR [-p PROCESS] [-a P] [-d PCT] [--baseline BUILD]\n"
                    "                [--budgets FILE] [--headlines LIST] [--style FILE]\n"
                    "                [--trace-url URL] STEP",
        .summary = "Takes one step of the nightly job: " STEPS ".\n"
                   "nightly.mk runs them in order; see tabtrace-nightly(7).",
        .example = "nightsum -t traces -o report verdict",
        .options = options,
    };
    Words words = cli_parse(&cli, argc, argv);
    if (words.count != 1 || !chosen->traces || !chosen->out)
        fail_usage("give --traces, --out and one step");
    NightlyStep step = (NightlyStep)cli_choice("the step", words.items[0], STEPS);
    chosen->criteria = change_criteria(alpha ? alpha : "0.01", min_delta ? min_delta : "2");
    if (chosen->headlines)
        headlines_check(chosen->headlines);

    int status = take_step(&job, step, style);
    job_free(&job);
    return status;
}
