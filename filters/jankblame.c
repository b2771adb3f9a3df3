#include "android/jankblame.h"
#include "android/names.h"
#include "apple/answers.h"
#include "import/import.h"
#include "tsv/writer.h"

static int blame_hitches(InstrumentsTables tables, JankblameOptions chosen, bool sums_causes,
                         bool needs_slices)
{
    if (needs_slices)
        fail("-x and -g breakdown need the slices of an Android trace; for a hitch, give the run's "
             "time-profile to stacksum with --from and --to");
    (sums_causes ? apple_jankblame_causes : apple_jankblame)(tables, chosen);
    return tsv_finish();
}

int main(int argc, char **argv)
{
    JankblameOptions chosen = {0};
    const char *group = NULL;
    const char *every = NULL;
    const char *frame = NULL;
    const char *over = NULL;
    const CliOption options[] = {
        {'p', "process", "PROCESS", "only this process: a name, glob or pid",
         .value = &chosen.process},
        {0, "visible", NULL, "only the frames that cost the viewer a refresh",
         .flag = &chosen.is_visible_only},
        {'g', "group", "cause|breakdown",
         "what to fix first; or where the time of all frames went, late or not", .value = &group},
        {0, "every", "DUR", "with -g cause, a summary for each interval, such as 1s",
         .value = &every},
        {'x', "explain", "FRAME", "that frame's slices beside their usual times", .value = &frame},
        {0, "over", "DUR", "with -x, only the slices that last at least DUR", .value = &over},
        {0},
    };
    const Cli cli = {
        .name = "jankblame",
        .synopsis = "[-p PROCESS] [--visible] [-g cause [--every DUR] | -g breakdown | -x FRAME "
                    "[--over DUR]] [FILE ...]",
        .summary = "Tells why each late frame, or each hitch, was late.",
        .example = "jankblame -g cause trace.pftrace",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    bool sums_all = cli_choice("--group", group, "cause|breakdown") == 1;
    if (group && frame)
        fail_usage("-g and -x give different tables; choose one");
    if (every && (!group || sums_all))
        fail_usage("--every divides a summary; add -g cause");
    if (over && !frame)
        fail_usage("--over chooses among one frame's slices; add -x FRAME");
    if (chosen.is_visible_only && (frame || sums_all))
        fail_usage("--visible chooses among the late frames; leave out %s",
                   frame ? "-x" : "-g breakdown");
    chosen.every_ns = every ? cli_period("--every", every) : 0;
    chosen.frame = frame ? cli_int("--explain", frame, 0, INT64_MAX) : 0;
    chosen.over_ns = over ? cli_duration("--over", over) : 0;
    InstrumentsTables tables = {0};
    Source *source = import_open_either(files, &tables);
    if (!source)
        return blame_hitches(tables, chosen, group, frame || sums_all);
    Timeline *timeline = timeline_load(source, android_request(ANDROID_BLAME_KINDS));
    if (sums_all)
        jankblame_write_breakdown(timeline, chosen);
    else if (group)
        jankblame_write_causes(timeline, chosen);
    else if (frame)
        jankblame_write_slices(timeline, chosen);
    else
        jankblame_write_frames(timeline, chosen);
    timeline_free(timeline);
    source_close(source);
    return tsv_finish();
}
