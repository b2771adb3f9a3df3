#include "base/fail.h"
#include "jank/tables.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    const char *process = NULL;
    const char *group = NULL;
    const char *every = NULL;
    const char *frame = NULL;
    const CliOption options[] = {
        {'p', "process", "PROCESS", "only this process: a name, glob or pid", .value = &process},
        {'g', "group", "cause", "what to fix first: a row per cause, slice and culprit",
         .value = &group},
        {0, "every", "DUR", "with -g, a summary for each interval, such as 1s", .value = &every},
        {'x', "explain", "FRAME", "that frame's slices beside their usual times", .value = &frame},
        {0},
    };
    const Cli cli = {
        .name = "jankblame",
        .synopsis = "[-p PROCESS] [-g cause [--every DUR] | -x FRAME] [FILE ...]",
        .summary = "Tells why each late frame of an Android trace was late.",
        .example = "pftrace2tsv < trace.pftrace | jankblame -g cause",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    cli_choice("--group", group, "cause");
    if (group && frame)
        fail_usage("-g and -x give different tables; choose one");
    if (every && !group)
        fail_usage("--every divides a summary; add -g cause");
    if (group)
        jank_write_causes(files, process, every ? cli_period("--every", every) : 0);
    else if (frame)
        jank_write_slices(files, process, cli_int("--explain", frame, 0, INT64_MAX));
    else
        jank_write_late_frames(files, process);
    return tsv_finish();
}
