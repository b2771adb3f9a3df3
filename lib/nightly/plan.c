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
static void append_rule(Buffer *out, Night *night, const Run *run, size_t number)
{
    buffer_printf(out, ".PHONY: run%zu\nall: run%zu\nrun%zu:\n\t@printf 'summarising %%s\\n'",
                  number, number, number);
    append_word(out, night_format(night, "%s/%s", run->build, run->name));
    buffer_append(out, TEXT("\n\t@$(RUN) tracesum --tag"));
    append_word(out, run->tag);
    if (night->options.process) {
        buffer_append(out, TEXT(" -p"));
        append_word(out, night->options.process);
    }
    buffer_append(out, TEXT(" -o"));
    append_word(out, night_path(night, night_run_stem(night, run)));
    buffer_append(out, TEXT(" --"));
    for (size_t i = 0; i < run->files.count; i++)
        append_word(out, run->files.items[i]);
    buffer_append(out, TEXT(" >/dev/null || :\n"));
}

void plan_append_makefile(Buffer *out, Night *night)
{
    buffer_append(out, TEXT(".PHONY: all\nall:\n\t@:\n"));
    for (size_t i = 0; i < night->runs.count; i++) {
        Run *run = &night->runs.items[i];
        summaries_read_log(night, run);
        sheet_free(&run->log);
        if (!run->is_done)
            append_rule(out, night, run, i);
    }
}

static void append_stamp(Buffer *out, Night *night, const char *path)
{
    buffer_printf(out, "%s %s\n", traces_stamp(night, path), path);
}

void plan_append_state(Buffer *out, Night *night)
{
    static const char *const files[] = {"history.tsv", "history.csv", "compare.tsv", "compare.csv",
                                        "check.tsv",   "check.csv",   "index.html"};
    const NightOptions *options = &night->options;
    const char *typed[] = {TABTRACE_VERSION, night->newest, options->process, options->baseline,
                           options->headlines};
    for (size_t i = 0; i < COUNT_OF(typed); i++)
        buffer_printf(out, "%s\n", typed[i] ? typed[i] : "");
    buffer_printf(out, "%a %a\n", options->criteria.alpha, options->criteria.min_delta_pct);
    if (options->budgets)
        append_stamp(out, night, options->budgets);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        append_stamp(out, night, night_path(night, files[i]));
    for (size_t i = 0; i < night->runs.count; i++) {
        buffer_printf(out, "%s ", night->runs.items[i].tag);
        append_stamp(out, night, night_table_path(night, &night->runs.items[i], "log"));
    }
}
