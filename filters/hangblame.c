#include "android/hangblame.h"

#include "android/names.h"
#include "apple/answers.h"
#include "import/import.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    const char *process = NULL;
    const char *over = NULL;
    const CliOption options[] = {
        {'p', "process", "PROCESS", "only this process: a name, glob or pid", .value = &process},
        {0, "over", "DUR", "the shortest hang (default: 250ms)", .value = &over},
        {0},
    };
    const Cli cli = {
        .name = "hangblame",
        .synopsis = "[-p PROCESS] [--over DUR] [FILE ...]",
        .summary = "Tells when an app's main thread did not answer, and why.",
        .example = "hangblame --over 100ms trace.pftrace",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    int64_t least_ns = over ? cli_duration("--over", over) : HANGBLAME_LEAST_NS;
    InstrumentsTables tables = {0};
    Source *source = import_open_either(files, &tables);
    if (!source) {
        apple_hangblame(tables, process, over ? least_ns : 0);
        return tsv_finish();
    }
    Timeline *timeline = timeline_load(source, android_request(ANDROID_THREAD_KINDS));
    hangblame_write(timeline, process, least_ns);
    timeline_free(timeline);
    source_close(source);
    return tsv_finish();
}
