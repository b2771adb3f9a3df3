#include "nightly/plan.h"

#include "base/version.h"
#include "nightly/summaries.h"
#include "nightly/traces.h"

// Quoted for the shell, and then for make.
static void append_word(Buffer *out, const char *word)
{
    buffer_append(out, TEXT(" '"));
    for (; *word; word++)
        buffer_append(out, *word == '\''  ? TEXT("'\\''")
                           : *word == '$' ? TEXT("$$")
                                          : (Text){word, 1});
    buffer_append_char(out, '\'');
}

// A run that fails stops no other: its log, or the lack of one, tells the report.
static void append_rule(Buffer *out, NightlyJob *job, const Run *run, size_t number)
{
    buffer_printf(out, ".PHONY: run%zu\nall: run%zu\nrun%zu:\n\t@printf 'summarising %%s\\n'",
                  number, number, number);
    append_word(out, job_format(job, "%s/%s", run->build, run->name));
    buffer_append(out, TEXT("\n\t@$(RUN) tracesum --tag"));
    append_word(out, run->tag);
    if (job->options.process) {
        buffer_append(out, TEXT(" -p"));
        append_word(out, job->options.process);
    }
    for (size_t i = 0; i < job->options.slices.count; i++) {
        buffer_append(out, TEXT(" -s"));
        append_word(out, job->options.slices.items[i]);
    }
    buffer_append(out, TEXT(" -o"));
    append_word(out, job_path(job, job_run_stem(job, run)));
    buffer_append(out, TEXT(" --"));
    for (size_t i = 0; i < run->files.count; i++)
        append_word(out, run->files.items[i]);
    buffer_append(out, TEXT(" >/dev/null || :\n"));
}

void plan_append_makefile(Buffer *out, NightlyJob *job)
{
    buffer_append(out, TEXT(".PHONY: all\nall:\n\t@:\n"));
    for (size_t i = 0; i < job->runs.count; i++) {
        Run *run = &job->runs.items[i];
        summaries_read_log(job, run);
        sheet_free(&run->log);
        if (!run->is_done)
            append_rule(out, job, run, i);
    }
}

static void append_stamp(Buffer *out, NightlyJob *job, const char *path)
{
    buffer_printf(out, "%s %s\n", traces_stamp(job, path), path);
}

void plan_append_state(Buffer *out, NightlyJob *job)
{
    static const char *const files[] = {"history.tsv", "history.csv", "compare.tsv", "compare.csv",
                                        "check.tsv",   "check.csv",   "explain.tsv", "explain.csv",
                                        "summary.md",  "junit.xml",   "index.html"};
    const NightlyOptions *options = &job->options;
    const char *typed[] = {TABTRACE_VERSION,
                           job_list(job, &job->folders),
                           options->process,
                           options->build,
                           options->is_strict ? "strict" : NULL,
                           options->baseline,
                           options->headlines,
                           options->trace_url};
    for (size_t i = 0; i < COUNT_OF(typed); i++)
        buffer_printf(out, "%s\n", typed[i] ? typed[i] : "");
    buffer_printf(out, "%a %a\n", options->criteria.alpha, options->criteria.min_delta_pct);
    if (options->budgets)
        append_stamp(out, job, options->budgets);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        append_stamp(out, job, job_path(job, files[i]));
    for (size_t i = 0; i < job->benchmarks.count; i++)
        append_stamp(out, job, job->benchmarks.items[i].path);
    for (size_t i = 0; i < job->runs.count; i++) {
        buffer_printf(out, "%s ", job->runs.items[i].tag);
        append_stamp(out, job, job_table_path(job, &job->runs.items[i], "log"));
    }
}
