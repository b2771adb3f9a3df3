#include "android/janksum.h"
#include "android/names.h"
#include "apple/answers.h"
#include "import/import.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    JanksumOptions chosen = {0};
    const char *duration = NULL;
    const char *every = NULL;
    bool lists_frames = false;
    const CliOption options[] = {
        {'p', "process", "PROCESS", "only this process: a name, glob or pid",
         .value = &chosen.process},
        {'f', "frames", NULL, "a row for each frame", .flag = &lists_frames},
        {0, "every", "DUR", "a summary for each interval, such as 1s", .value = &every},
        {0, "duration", "DUR", "the length of the run, for hitch_ms_per_s (default: the trace's)",
         .value = &duration},
        {0},
    };
    const Cli cli = {
        .name = "janksum",
        .synopsis = "[-p PROCESS] [-f | --every DUR | --duration DUR] [FILE ...]",
        .summary = "Counts each process's frames and late frames, with percentiles of their times.",
        .example = "janksum trace.pftrace",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    if (lists_frames && every)
        fail_usage("--every divides a summary, and -f lists frames; choose one");
    if (duration && (lists_frames || every))
        fail_usage("--duration is the length of one summary; leave out %s",
                   every ? "--every" : "-f");
    chosen.every_ns = every ? cli_period("--every", every) : 0;
    chosen.duration_ns = duration ? cli_period("--duration", duration) : 0;
    InstrumentsTables tables = {0};
    Source *source = import_open_either(files, &tables);
    if (!source) {
        (lists_frames ? apple_janksum_hitches : apple_janksum)(tables, chosen);
        return tsv_finish();
    }
    TimelineRequest request = android_request(ANDROID_FRAME_KINDS | ONLY(STATE));
    request.skips_turns = true;
    Timeline *timeline = timeline_load(source, request);
    if (lists_frames)
        janksum_write_frames(timeline, chosen);
    else
        janksum_write_summary(timeline, chosen);
    timeline_free(timeline);
    source_close(source);
    return tsv_finish();
}
