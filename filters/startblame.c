#include "android/startblame.h"

#include "android/names.h"
#include "apple/answers.h"
#include "import/import.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    StartblameOptions chosen = {0};
    const char *group = NULL;
    const char *view = NULL;
    const char *groups = "phase|cause|slice|culprit|reason";
    const CliOption options[] = {
        {'p', "process", "PROCESS", "only this package or process: a name, glob or pid",
         .value = &chosen.process},
        {0, "full", NULL, "up to full display, instead of initial display",
         .flag = &chosen.to_full_display},
        {'g', "group", groups, "sum by that alone; the reasons are Perfetto's", .value = &group},
        {'v', "view", "stacks", "stacks of wall time, for a flame graph", .value = &view},
        {0},
    };
    const Cli cli = {
        .name = "startblame",
        .synopsis = "[-p PROCESS] [--full] [-g NAME | -v stacks] [FILE ...]",
        .summary = "Tells where the time of each app launch went, and why.",
        .example = "startblame trace.pftrace | head",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    int grouping = group ? BY_PHASE + cli_choice("--group", group, groups) : BY_ALL;
    bool is_by_reason = grouping > BY_CULPRIT;
    chosen.grouping = is_by_reason ? BY_ALL : (BlameGrouping)grouping;
    cli_choice("--view", view, "stacks");
    if (group && view)
        fail_usage("-g and -v give different tables; choose one");
    if (is_by_reason && chosen.to_full_display)
        fail_usage("-g reason has Perfetto's own interval; leave out --full");
    InstrumentsTables tables = {0};
    Source *source = import_open_either(files, &tables);
    if (!source) {
        if (is_by_reason || chosen.to_full_display)
            fail("%s is for Android; Instruments ends a launch at its first frame, so leave it out",
                 is_by_reason ? "-g reason" : "--full");
        (view ? apple_startblame_stacks : apple_startblame)(tables, chosen);
        return tsv_finish();
    }
    Timeline *timeline = timeline_load(source, android_request(ANDROID_BLAME_KINDS));
    if (is_by_reason)
        startblame_write_reasons(timeline, chosen);
    else if (view)
        startblame_write_stacks(timeline, chosen);
    else
        startblame_write_rows(timeline, chosen);
    timeline_free(timeline);
    source_close(source);
    return tsv_finish();
}
