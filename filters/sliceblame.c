#include "blame/sliceblame.h"
#include "android/names.h"
#include "import/import.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    InstanceChoice choice = {0};
    const char *from = NULL;
    const char *to = NULL;
    const char *group = NULL;
    const char *view = NULL;
    bool lists_each = false;
    const CliOption options[] = {
        {'p', "process", "PROCESS", "only this process: a name, glob or pid",
         .value = &choice.process},
        {'t', "thread", "THREAD", "only this thread: a name, glob or tid", .value = &choice.thread},
        {'s', "slice", "SLICE", "the slice to explain: a name or glob", .value = &choice.slice},
        {0, "from", "T", "the start of the range, from the trace's start or as @TS",
         .value = &from},
        {0, "to", "T", "its end", .value = &to},
        {'e', "each", NULL, "a verdict on each instance, against the others", .flag = &lists_each},
        {'g', "group", "cause|slice|culprit", "sum by that column alone", .value = &group},
        {'v', "view", "stacks", "stacks of wall time, for a flame graph", .value = &view},
        {0},
    };
    const Cli cli = {
        .name = "sliceblame",
        .synopsis = "[-p PROCESS] [-t THREAD] [-s SLICE] [--from T] [--to T] [-e | -g NAME | -v "
                    "stacks] [FILE ...]",
        .summary = "Tells where the time of a slice, or of a thread's range, went and why.",
        .example = "sliceblame -p com.example.app -s inflate trace.pftrace",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    choice.range = range_option_parse(from, to);
    BlameGrouping grouping =
        group ? (BlameGrouping)(BY_CAUSE + cli_choice("--group", group, "cause|slice|culprit"))
              : BY_ALL;
    cli_choice("--view", view, "stacks");
    if (!choice.slice && (!choice.thread || lists_each))
        fail_usage(
            lists_each
                ? "-e compares the instances of a slice; add -s SLICE"
                : "what is to be explained? Give -s SLICE, or -t THREAD with --from and --to");
    if (lists_each + (group != NULL) + (view != NULL) > 1)
        fail_usage("-e, -g and -v give different tables; choose one");
    Source *source = import_open(files);
    Engine engine = android_engine(timeline_load(source, android_request(ANDROID_THREAD_KINDS)));
    if (lists_each)
        sliceblame_write_each(&engine, choice);
    else if (view)
        sliceblame_write_stacks(&engine, choice);
    else
        sliceblame_write_sums(&engine, choice, grouping);
    engine_free(&engine);
    timeline_free(engine.timeline);
    source_close(source);
    return tsv_finish();
}
