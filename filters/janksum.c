#include "base/fail.h"
#include "jank/tables.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    const char *process = NULL;
    const char *every = NULL;
    bool lists_frames = false;
    const CliOption options[] = {
        {'p', "process", "PROCESS", "only this process: a name, glob or pid", .value = &process},
        {'f', "frames", NULL, "a row for each frame", .flag = &lists_frames},
        {0, "every", "DUR", "a summary for each interval, such as 1s", .value = &every},
        {0},
    };
    const Cli cli = {
        .name = "janksum",
        .synopsis = "[-p PROCESS] [-f | --every DUR] [FILE ...]",
        .summary = "Counts each process's frames and late frames, with percentiles of their times.",
        .example = "pftrace2tsv < trace.pftrace | janksum",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    if (lists_frames && every)
        fail_usage("--every divides a summary, and -f lists frames; choose one");
    if (lists_frames)
        jank_write_frames(files, process);
    else
        jank_write_summary(files, process, every ? cli_period("--every", every) : 0);
    return tsv_finish();
}
