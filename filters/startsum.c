#include "android/startsum.h"

#include "apple/answers.h"
#include "import/import.h"
#include "tsv/writer.h"

int main(int argc, char **argv)
{
    const char *process = NULL;
    const CliOption options[] = {
        {'p', "process", "PROCESS", "only this package or process: a name, glob or pid",
         .value = &process},
        {0},
    };
    const Cli cli = {
        .name = "startsum",
        .synopsis = "[-p PROCESS] [FILE ...]",
        .summary = "Gives each app launch's time to initial and to full display.",
        .example = "startsum trace.pftrace",
        .options = options,
    };
    InstrumentsTables tables = {0};
    Source *source = import_open_either(cli_parse(&cli, argc, argv), &tables);
    if (!source) {
        apple_startsum(tables, process);
        return tsv_finish();
    }
    Timeline *timeline = timeline_load(source, startsum_request());
    startsum_write(timeline, process);
    timeline_free(timeline);
    source_close(source);
    return tsv_finish();
}
