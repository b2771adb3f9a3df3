#include "blame/waitsum.h"

#include "android/names.h"
#include "import/import.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    WaitsumOptions chosen = {0};
    const char *kinds = NULL;
    const CliOption options[] = {
        {'p', "process", "PROCESS", "only this process: a name, glob or pid",
         .value = &chosen.process},
        {'t', "thread", "THREAD", "only this thread: a name, glob or tid", .value = &chosen.thread},
        {0, "main", NULL, "only main threads", .flag = &chosen.is_main_only},
        {'k', "kinds", "KIND,...", "only these of binder, lock, gc and disk-io", .value = &kinds},
        {'e', "each", NULL, "a row for each wait", .flag = &chosen.lists_each},
        {0},
    };
    const Cli cli = {
        .name = "waitsum",
        .synopsis = "[-p PROCESS] [-t THREAD] [--main] [-k KIND,...] [-e] [FILE ...]",
        .summary =
            "Sums each thread's waits for binder calls, locks, garbage collection and the disk.",
        .example = "waitsum --main -p com.example.app trace.pftrace",
        .options = options,
    };
    Words files = cli_parse(&cli, argc, argv);
    chosen.causes = waitsum_causes(kinds);
    Source *source = import_open(files);
    Engine engine =
        android_engine(timeline_load(source, android_request(ONLY(SLICE) | ONLY(STATE))));
    waitsum_write(&engine, chosen);
    engine_free(&engine);
    timeline_free(engine.timeline);
    source_close(source);
    return tsv_finish();
}
