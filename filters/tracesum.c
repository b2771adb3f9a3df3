// tracesum: every summary that one run has data for.
#include <stdio.h>
#include <unistd.h>

#include "base/thread_pool.h"
#include "summary/tracesum.h"
#include "tsv/writer.h"

static int write_list(void)
{
    tsv_write_header("table command takes_process schemas question shown columns joined");
    FOR_SUMMARIES (summary) {
        if (!*summary->command)
            continue;
        tsv_put_string(summary->name);
        tsv_put_string(summary->command);
        tsv_put_int(summary->takes_process);
        tsv_put_string(summary->schemas ? summary->schemas : "");
        tsv_put_string(summary->question);
        tsv_put_string(summary->shown ? summary->shown : "");
        tsv_put_string(summary->columns);
        tsv_put_string(summary->joined ? summary->joined : "");
        tsv_end_row();
    }
    return tsv_finish();
}

// The recipes are in ../share/tabtrace, from the folder in which the shell found this program.
static int write_recipes(const char *program)
{
    execlp(
        "sh", "sh", "-c",
        "CDPATH= cd -P -- \"$(dirname -- \"$(command -v -- \"$0\")\")/../share/tabtrace\" && pwd",
        program, (char *)NULL);
    fail("cannot run sh");
}

// Returns the status, which is STATUS_BAD_INPUT if a file could not be read.
static int write_log(const Tracesum *run)
{
    Sheet log = sheet_read(tsv_open_temporary(run->log, "log"));
    int status = STATUS_DONE;
    tsv_write_header("table status message");
    for (size_t row = 0; row < log.row_count; row++) {
        for (int column = 0; column < (int)log.names.count; column++)
            tsv_put_cell(sheet_cell(&log, row, column)->text);
        tsv_end_row();
        if (text_is(sheet_text(&log, row, "status"), "failed")) {
            fprintf(stderr, "%s\n", sheet_text(&log, row, "message").data);
            status = STATUS_BAD_INPUT;
        }
    }
    sheet_free(&log);
    tsv_finish();
    return status;
}

int main(int argc, char **argv)
{
    Tracesum run = {.cores = thread_pool_cores(), .wants_csv = true};
    bool lists = false;
    bool shows_recipes = false;
    const CliOption options[] = {
        {'o', "output", "PREFIX", "the start of the summaries' names", .value = &run.name},
        {'p', "process", "PROCESS", "in a Perfetto trace, whose worst frames and stacks to take",
         .value = &run.process},
        {'s', "slice", "SLICE", "add this slice to the table 'slice'", .values = &run.slices},
        {0, "tag", "TEXT", "a note for the log", .value = &run.tag},
        {0, "list", NULL, "describe the tables, in a table", .flag = &lists},
        {0, "recipes", NULL, "show the folder of rules.mk and nightly.mk", .flag = &shows_recipes},
        {0},
    };
    Buffer text = {0};
    buffer_printf(&text, "Makes every summary that one run has data for, as PREFIX.TABLE.tsv and "
                         ".csv, and lists them.\nThe files are a Perfetto trace, or Instruments "
                         "exports named like game.time-profile.xml.\n");
    FOR_SUMMARIES (summary)
        if (*summary->command)
            buffer_printf(&text, "\n  %-11s %s", summary->name, summary->question);
    const Cli cli = {
        .name = "tracesum",
        .synopsis = "[-p PROCESS] [-s SLICE]... [--tag TEXT] -o PREFIX FILE...",
        .summary = buffer_string(&text),
        .example = "tracesum -o out/scroll trace.pftrace",
        .options = options,
        .reads_no_stdin = true,
    };
    run.files = cli_parse(&cli, argc, argv);
    buffer_free(&text);
    if (lists || shows_recipes)
        return lists ? write_list() : write_recipes(argv[0]);
    if (!run.name || !*run.name || run.files.count == 0)
        fail_usage("give -o PREFIX, and then the run's files");

    buffer_printf(&text, "%s.log.tsv", run.name);
    unlink(buffer_string(&text));
    buffer_free(&text);
    tracesum_open(&run);
    tracesum_make(&run);
    tracesum_publish(&run, run.name);
    int status = write_log(&run);
    tracesum_close(&run);
    free((void *)run.slices.items);
    return status;
}
