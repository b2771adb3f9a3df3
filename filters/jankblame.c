#include "android/jankblame.h"
#include "android/names.h"
#include "import/import.h"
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
        .example = "jankblame -g cause trace.pftrace",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    cli_choice("--group", group, "cause");
    if (group && frame)
        fail_usage("-g and -x give different tables; choose one");
    if (every && !group)
        fail_usage("--every divides a summary; add -g cause");
    int64_t every_ns = every ? cli_period("--every", every) : 0;
    int64_t token = frame ? cli_int("--explain", frame, 0, INT64_MAX) : 0;
    Source *source = import_open(files);
    Timeline *timeline = timeline_load(source, android_request(ANDROID_BLAME_KINDS));
    if (group)
        jankblame_write_causes(timeline, process, every_ns);
    else if (frame)
        jankblame_write_slices(timeline, process, token);
    else
        jankblame_write_frames(timeline, process);
    timeline_free(timeline);
    source_close(source);
    return tsv_finish();
}
